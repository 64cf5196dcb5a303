#pragma once

#include <functional>
#include <future>
#include <string_view>
#include <thread>

namespace framewire::net {

// Keeps this machine's Wi-Fi in its streaming mode, for the object's lifetime. An adapter otherwise leaves
// its channel now and then to scan for other networks, which stalls a stream for 100 ms or more. Only Windows
// has such a mode. The OS is called on another thread, and a failure is ignored.
class WifiStreamingMode {
 public:
  // Holds the mode until the stop. It must own all that it uses.
  using Hold = std::function<void(const std::stop_token&)>;

  // `peer` is as Connection::peer(). Nothing is done for a peer on the loopback interface.
  explicit WifiStreamingMode(std::string_view peer, Hold hold = system_hold());
  WifiStreamingMode(const WifiStreamingMode&) = delete;
  WifiStreamingMode& operator=(const WifiStreamingMode&) = delete;
  ~WifiStreamingMode();

 private:
  // Each platform folder defines this function. The result is empty if the OS has no such mode.
  static Hold system_hold();

  std::future<void> ended_;
  std::jthread thread_;
};

}  // namespace framewire::net
