#include "net/socket.hpp"

#include <iphlpapi.h>
#include <mstcpip.h>

#include <climits>

#include "os/windows/precise_timer.hpp"
#include "os/windows/require.hpp"

namespace framewire::net {
namespace {

constexpr int kTcpMaxRetransmitTime = 5;  // TCP_MAXRT, which MinGW's headers lack.

// TCP_INITIAL_RTO_PARAMETERS, which MinGW's headers lack, with the usual round trip and no second SYN.
struct InitialRetransmission {
  static constexpr DWORD kRequest = _WSAIOW(IOC_VENDOR, 17);

  USHORT round_trip_ms = 0xffff;
  UCHAR most_retransmissions = 0xfe;
};

SOCKET open_socket(int family) {
  start_networking();
  const SOCKET socket = WSASocketW(family, SOCK_STREAM, IPPROTO_TCP, nullptr, 0,
                                   WSA_FLAG_OVERLAPPED | WSA_FLAG_NO_HANDLE_INHERIT);
  if (socket == INVALID_SOCKET) throw last_socket_error();
  return socket;
}

void throw_unless_would_block() {
  if (WSAGetLastError() != WSAEWOULDBLOCK) throw last_socket_error();
}

int clamped(std::size_t size) { return static_cast<int>(std::min<std::size_t>(size, INT_MAX)); }

// Winsock signals only changes, so a wait must follow a call that would have blocked.
WSANETWORKEVENTS wait(const NativeState& state, TimePoint deadline) {
  WSANETWORKEVENTS events{};
  if (deadline <= Clock::now()) return events;
  // A sender's pacing waits here for a few milliseconds, which needs the precise timer.
  const bool timed = deadline != kNever;
  const HANDLE handles[] = {state.event.get(), timed ? win32::start_precise_timer(deadline) : nullptr};
  win32::require(!timed || handles[1] != nullptr);
  if (WaitForMultipleObjects(timed ? 2 : 1, handles, FALSE, INFINITE) == WAIT_OBJECT_0) {
    // The event is not passed, because the call would reset it and could lose an interrupt().
    WSAEnumNetworkEvents(reinterpret_cast<SOCKET>(state.socket.get()), nullptr, &events);
  }
  return events;
}

}  // namespace

Socket::Socket(int family) : Socket(Adopt{open_socket(family)}) {}

Socket::Socket(Adopt adopted) {
  state_.socket.reset(reinterpret_cast<void*>(adopted.socket));
  SetHandleInformation(state_.socket.get(), HANDLE_FLAG_INHERIT, 0);
  state_.event.reset(CreateEventW(nullptr, FALSE, FALSE, nullptr));
  // This also makes the socket non-blocking.
  constexpr long kEvents = FD_READ | FD_WRITE | FD_ACCEPT | FD_CONNECT | FD_CLOSE;
  if (!state_.event || WSAEventSelect(native(), state_.event.get(), kEvents) != 0) throw last_socket_error();
}

NativeSocket Socket::native() const { return reinterpret_cast<SOCKET>(state_.socket.get()); }

// Windows' default already keeps other accounts off a bound port. SO_REUSEADDR would let them take the port,
// and SO_EXCLUSIVEADDRUSE would refuse a restart for as long as an old connection lingers.
void Socket::claim_port() {}

// The wait comes first, because Wine stops reporting connections for good after an accept() that finds none.
std::optional<Socket> Socket::accept(TimePoint deadline) {
  if ((wait(state_, deadline).lNetworkEvents & FD_ACCEPT) == 0) return std::nullopt;
  const SOCKET accepted = ::accept(native(), nullptr, nullptr);
  if (accepted != INVALID_SOCKET) return Socket(Adopt{accepted});
  if (WSAGetLastError() == WSAECONNRESET) return std::nullopt;
  throw_unless_would_block();
  return std::nullopt;
}

void Socket::start_connecting(const sockaddr* address, socklen_t size) {
  // Windows would try a refused connection again for two seconds, also on loopback, where nothing gets lost.
  const bool is_loopback =
      address->sa_family == AF_INET6
          ? IN6_IS_ADDR_LOOPBACK(&reinterpret_cast<const sockaddr_in6*>(address)->sin6_addr) != 0
          : reinterpret_cast<const sockaddr_in*>(address)->sin_addr.s_net == 127;
  InitialRetransmission once;
  DWORD ignored = 0;
  if (is_loopback)
    WSAIoctl(native(), InitialRetransmission::kRequest, &once, sizeof once, nullptr, 0, &ignored, nullptr,
             nullptr);
  if (connect(native(), address, size) != 0) throw_unless_would_block();
}

bool Socket::finish_connecting(TimePoint deadline) {
  const WSANETWORKEVENTS events = wait(state_, deadline);
  if ((events.lNetworkEvents & FD_CONNECT) == 0) return false;
  if (const int error = events.iErrorCode[FD_CONNECT_BIT])
    throw std::system_error(error, std::system_category());
  return true;
}

void Socket::watch_for_dead_peer() {
  // Windows gives up after ten probes.
  tcp_keepalive settings{1, kKeepAliveIdle / 1ms, kKeepAliveInterval / 1ms};
  DWORD ignored = 0;
  WSAIoctl(native(), SIO_KEEPALIVE_VALS, &settings, sizeof settings, nullptr, 0, &ignored, nullptr, nullptr);
  set_option(IPPROTO_TCP, kTcpMaxRetransmitTime, kDeadPeerTime / 1s);
}

// Winsock has no limit for unsent bytes alone. SO_SNDBUF also counts the bytes that await their ack, so a
// small one would cap the rate of a link with a long round trip. Setting it also turns off dynamic send
// buffering, which keeps the buffer near what the link needs.
void Socket::limit_unsent_bytes(std::size_t /*bytes*/) {}

// Room to send sets the same event as bytes to read do, so room to send always ends the sleep.
std::optional<std::size_t> Socket::receive(std::span<std::uint8_t> buffer, TimePoint deadline,
                                           bool /*or_room_to_send*/) {
  const int count = recv(native(), reinterpret_cast<char*>(buffer.data()), clamped(buffer.size()), 0);
  if (count == 0) return std::nullopt;
  if (count > 0) return count;
  throw_unless_would_block();
  wait(state_, deadline);
  return 0;
}

std::size_t Socket::send(ByteSpan data, TimePoint deadline) {
  // Winsock takes any amount at once into non-paged memory, so a stalled peer must be offered little.
  constexpr std::size_t kMaxBytes = 1 << 20;
  const int count = ::send(native(), reinterpret_cast<const char*>(data.data()),
                           clamped(std::min(data.size(), kMaxBytes)), 0);
  if (count >= 0) return static_cast<std::size_t>(count);
  throw_unless_would_block();
  wait(state_, deadline);
  return 0;
}

void Socket::interrupt() { SetEvent(state_.event.get()); }

void start_networking() {
  [[maybe_unused]] static const int result = [] {
    WSADATA ignored{};
    return WSAStartup(MAKEWORD(2, 2), &ignored);
  }();
}

std::system_error last_socket_error() { return {WSAGetLastError(), std::system_category()}; }

std::vector<in_addr> interface_addresses() {
  constexpr ULONG kFlags =
      GAA_FLAG_INCLUDE_GATEWAYS | GAA_FLAG_SKIP_ANYCAST | GAA_FLAG_SKIP_MULTICAST | GAA_FLAG_SKIP_DNS_SERVER;
  ULONG size = 0;
  GetAdaptersAddresses(AF_INET, kFlags, nullptr, nullptr, &size);
  std::vector<IP_ADAPTER_ADDRESSES> storage(size / sizeof(IP_ADAPTER_ADDRESSES) + 1);
  if (GetAdaptersAddresses(AF_INET, kFlags, nullptr, storage.data(), &size) != NO_ERROR) return {};
  std::vector<in_addr> addresses;
  // The switches of Hyper-V and WSL have no gateway, so they go last.
  for (const bool has_gateway : {true, false}) {
    for (const auto* adapter = storage.data(); adapter; adapter = adapter->Next) {
      if (adapter->OperStatus != IfOperStatusUp || adapter->IfType == IF_TYPE_SOFTWARE_LOOPBACK) continue;
      if ((adapter->FirstGatewayAddress != nullptr) != has_gateway) continue;
      for (const auto* entry = adapter->FirstUnicastAddress; entry; entry = entry->Next) {
        addresses.push_back(reinterpret_cast<const sockaddr_in*>(entry->Address.lpSockaddr)->sin_addr);
      }
    }
  }
  return addresses;
}

}  // namespace framewire::net
