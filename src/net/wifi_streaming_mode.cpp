#include "net/wifi_streaming_mode.hpp"

#include <system_error>

#include "base/time.hpp"
#include "net/address.hpp"

namespace framewire::net {
namespace {

// A driver that hangs must not keep a connection from ending.
constexpr Duration kReleaseTimeout = 250ms;

std::string_view host_of_peer(std::string_view peer) {
  const std::string_view host = peer.substr(0, peer.rfind(':'));
  return host.starts_with('[') ? host.substr(1, host.size() - 2) : host;
}

}  // namespace

WifiStreamingMode::WifiStreamingMode(std::string_view peer, Hold hold) {
  if (!hold || is_loopback(host_of_peer(peer))) return;
  // The task keeps any exception in its future, which nobody reads.
  std::packaged_task<void(std::stop_token)> task(std::move(hold));
  ended_ = task.get_future();
  try {
    thread_ = std::jthread(std::move(task));
  } catch (const std::system_error&) {
    // The stream works without the mode.
  }
}

WifiStreamingMode::~WifiStreamingMode() {
  if (!thread_.joinable()) return;
  thread_.request_stop();
  if (ended_.wait_for(kReleaseTimeout) != std::future_status::ready) thread_.detach();
}

}  // namespace framewire::net
