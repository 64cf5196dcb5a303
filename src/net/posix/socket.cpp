#include "net/socket.hpp"

#include <ifaddrs.h>
#include <net/if.h>
#include <poll.h>
#include <sys/eventfd.h>

#include <algorithm>
#include <array>
#include <climits>

#include "base/handle.hpp"

namespace framewire::net {
namespace {

int checked(int result) {
  if (result < 0) throw last_socket_error();
  return result;
}

bool would_block() { return errno == EAGAIN || errno == EINTR; }

// Whether the socket is ready, or has an error for the next call to report.
bool wait(const NativeState& state, short events, TimePoint deadline) {
  timespec timeout{};
  if (deadline != kNever) {
    const TimePoint now = Clock::now();
    if (deadline <= now) return false;
    timeout = {.tv_sec = (deadline - now) / 1s, .tv_nsec = (deadline - now) % 1s / 1ns};
  }
  std::array<pollfd, 2> watched{{{state.socket.get(), events, 0}, {state.interrupt.get(), POLLIN, 0}}};
  if (ppoll(watched.data(), watched.size(), deadline == kNever ? nullptr : &timeout, nullptr) < 0) {
    if (errno != EINTR) throw last_socket_error();
  }
  if (eventfd_t count = 0; watched[1].revents != 0) eventfd_read(state.interrupt.get(), &count);
  return watched[0].revents != 0;
}

}  // namespace

Socket::Socket(int family)
    : Socket(Adopt{checked(socket(family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0))}) {}

Socket::Socket(Adopt adopted) {
  state_.socket = Descriptor(adopted.socket);
  state_.interrupt = Descriptor(checked(eventfd(0, EFD_NONBLOCK | EFD_CLOEXEC)));
}

NativeSocket Socket::native() const { return state_.socket.get(); }

void Socket::claim_port() { set_option(SOL_SOCKET, SO_REUSEADDR, 1); }

std::optional<Socket> Socket::accept(TimePoint deadline) {
  if (!wait(state_, POLLIN, deadline)) return std::nullopt;
  const int accepted = accept4(native(), nullptr, nullptr, SOCK_NONBLOCK | SOCK_CLOEXEC);
  if (accepted < 0 && (would_block() || errno == ECONNABORTED)) return std::nullopt;
  return Socket(Adopt{checked(accepted)});
}

void Socket::start_connecting(const sockaddr* address, socklen_t size) {
  if (connect(native(), address, size) < 0 && errno != EINPROGRESS) throw last_socket_error();
}

bool Socket::finish_connecting(TimePoint deadline) {
  if (!wait(state_, POLLOUT, deadline)) return false;
  int error = 0;
  socklen_t size = sizeof error;
  checked(getsockopt(native(), SOL_SOCKET, SO_ERROR, &error, &size));
  if (error != 0) throw std::system_error(error, std::system_category());
  return true;
}

void Socket::watch_for_dead_peer() {
  set_option(SOL_SOCKET, SO_KEEPALIVE, 1);
  set_option(IPPROTO_TCP, TCP_KEEPIDLE, kKeepAliveIdle / 1s);
  set_option(IPPROTO_TCP, TCP_KEEPINTVL, kKeepAliveInterval / 1s);
  set_option(IPPROTO_TCP, TCP_USER_TIMEOUT, kDeadPeerTime / 1ms);
}

void Socket::limit_unsent_bytes(std::size_t bytes) {
  set_option(IPPROTO_TCP, TCP_NOTSENT_LOWAT, static_cast<int>(std::min<std::size_t>(bytes, INT_MAX)));
}

std::optional<std::size_t> Socket::receive(std::span<std::uint8_t> buffer, TimePoint deadline,
                                           bool or_room_to_send) {
  const short events = or_room_to_send ? POLLIN | POLLOUT : POLLIN;
  // Once the socket is drained, reading before sleeping would nearly always be a wasted call.
  if (state_.drained && deadline > Clock::now() && !wait(state_, events, deadline)) return 0;
  const ssize_t count = recv(native(), buffer.data(), buffer.size(), 0);
  if (count == 0) return std::nullopt;
  if (count < 0 && !would_block()) throw last_socket_error();
  state_.drained = count < std::ssize(buffer);
  return std::max<ssize_t>(count, 0);
}

std::size_t Socket::send(ByteSpan data, TimePoint deadline) {
  const ssize_t count = ::send(native(), data.data(), data.size(), MSG_NOSIGNAL);
  if (count < 0 && !would_block()) throw last_socket_error();
  if (count < std::ssize(data)) wait(state_, POLLOUT, deadline);
  return static_cast<std::size_t>(std::max<ssize_t>(count, 0));
}

void Socket::interrupt() { eventfd_write(state_.interrupt.get(), 1); }

void start_networking() {}

std::system_error last_socket_error() { return {errno, std::system_category()}; }

std::vector<in_addr> interface_addresses() {
  ifaddrs* first = nullptr;
  if (getifaddrs(&first) != 0) return {};
  const Handle<ifaddrs, freeifaddrs> owner(first);
  std::vector<in_addr> addresses;
  // Linux lists real network cards before bridges. The second round puts tunnels last.
  for (const unsigned kind : {0U, unsigned{IFF_POINTOPOINT}}) {
    for (const ifaddrs* entry = first; entry; entry = entry->ifa_next) {
      if (!entry->ifa_addr || entry->ifa_addr->sa_family != AF_INET) continue;
      if ((entry->ifa_flags & (IFF_RUNNING | IFF_LOOPBACK | IFF_POINTOPOINT)) != (IFF_RUNNING | kind))
        continue;
      addresses.push_back(reinterpret_cast<const sockaddr_in*>(entry->ifa_addr)->sin_addr);
    }
  }
  return addresses;
}

}  // namespace framewire::net
