#include "ndi/discovery.hpp"

#include <arpa/inet.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <ifaddrs.h>
#include <linux/if.h>
#include <sys/socket.h>

#include <array>
#include <filesystem>
#include <memory>
#include <vector>

#include "base/handle.hpp"
#include "base/text.hpp"
#include "framewire/error.hpp"
#include "os/shared_library.hpp"

namespace framewire {
namespace {

// Asks through the library that the runtime itself announces with.
bool avahi_answers() {
  using Owned = std::unique_ptr<void, void (*)(void*)>;
  try {
    const SharedLibrary avahi("libavahi-client.so.3");
    const Owned loop(avahi.find_as<void*()>("avahi_simple_poll_new")(),
                     avahi.find_as<void(void*)>("avahi_simple_poll_free"));
    if (!loop) return false;
    void* poll = avahi.find_as<void*(void*)>("avahi_simple_poll_get")(loop.get());
    const auto connect = avahi.find_as<void*(void*, int, void*, void*, int*)>("avahi_client_new");
    const Owned client(connect(poll, 0, nullptr, nullptr, nullptr),
                       avahi.find_as<void(void*)>("avahi_client_free"));
    return client != nullptr;
  } catch (const Error&) {
    return false;
  }
}

// This process's, for TCP over IPv4.
std::set<std::uint16_t> listening_ports() {
  std::set<std::uint16_t> ports;
  std::error_code ignored;
  for (const auto& entry : std::filesystem::directory_iterator("/proc/self/fd", ignored)) {
    const int descriptor = parse_integer<int>(entry.path().filename().string()).value_or(-1);
    int listens = 0;
    socklen_t flag_bytes = sizeof listens;
    if (getsockopt(descriptor, SOL_SOCKET, SO_ACCEPTCONN, &listens, &flag_bytes) != 0 || listens == 0)
      continue;
    sockaddr_in address{};
    socklen_t address_bytes = sizeof address;
    getsockname(descriptor, reinterpret_cast<sockaddr*>(&address), &address_bytes);
    if (address.sin_family == AF_INET) ports.insert(ntohs(address.sin_port));
  }
  return ports;
}

// Those that other computers can reach, or else the loopback address.
std::vector<std::string> own_addresses() {
  ifaddrs* first = nullptr;
  getifaddrs(&first);
  const Handle<ifaddrs, freeifaddrs> owner(first);
  std::vector<std::string> addresses;
  for (const ifaddrs* entry = first; entry; entry = entry->ifa_next) {
    const bool is_lan = (entry->ifa_flags & (IFF_RUNNING | IFF_LOOPBACK)) == IFF_RUNNING;
    if (!is_lan || !entry->ifa_addr || entry->ifa_addr->sa_family != AF_INET) continue;
    std::array<char, INET_ADDRSTRLEN> text{};
    const in_addr& address = reinterpret_cast<const sockaddr_in*>(entry->ifa_addr)->sin_addr;
    addresses.emplace_back(inet_ntop(AF_INET, &address, text.data(), text.size()));
  }
  if (addresses.empty()) addresses.emplace_back("127.0.0.1");
  return addresses;
}

}  // namespace

DiscoveryCheck::DiscoveryCheck() : ports_before_(listening_ports()) {}

std::string DiscoveryCheck::problem() const {
  if (avahi_answers()) return "";
  std::set<std::uint16_t> ports = listening_ports();
  std::erase_if(ports, [this](std::uint16_t port) { return ports_before_.contains(port); });
  std::vector<std::string> addresses = own_addresses();
  // The first source also opens a lower port, on which the runtime lists the sources.
  if (!ports.empty()) {
    for (std::string& address : addresses) address += fmt::format(":{}", *ports.rbegin());
  }
  return fmt::format(
      "avahi-daemon is not running, so receivers will not find this source by themselves: start it, or "
      "connect "
      "them to {}",
      fmt::join(addresses, " or "));
}

}  // namespace framewire
