#pragma once

#include <optional>
#include <string>
#include <system_error>
#include <vector>

#include "base/bytes.hpp"
#include "base/time.hpp"

#ifdef _WIN32
#include "net/windows/native.hpp"
#else
#include "net/posix/native.hpp"
#endif

// What differs between BSD sockets and Winsock. The rest of the folder uses the calls that they share.
namespace framewire::net {

// A peer whose machine has said nothing for this long is gone.
inline constexpr std::chrono::seconds kDeadPeerTime = 20s;
inline constexpr std::chrono::seconds kKeepAliveIdle = 10s;
inline constexpr std::chrono::seconds kKeepAliveInterval = 1s;

// A TCP socket that no child process inherits. A call with a deadline sleeps until it succeeds, the deadline
// comes or interrupt() is called, and may give up early for no reason. Failures are std::system_error.
class Socket {
 public:
  explicit Socket(int family);

  NativeSocket native() const;

  // Call this before bind(). It keeps other users off the port, yet lets a restarted server bind again at
  // once.
  void claim_port();
  std::optional<Socket> accept(TimePoint deadline);

  void start_connecting(const sockaddr* address, socklen_t size);
  bool finish_connecting(TimePoint deadline);
  void watch_for_dead_peer();
  // As Connection::limit_unsent_bytes().
  void limit_unsent_bytes(std::size_t bytes);

  // receive() and send() return the number of bytes that they moved. receive() returns nothing at the end of
  // the stream. With `or_room_to_send`, receive() also stops sleeping when send() could go on.
  std::optional<std::size_t> receive(std::span<std::uint8_t> buffer, TimePoint deadline,
                                     bool or_room_to_send);
  std::size_t send(ByteSpan data, TimePoint deadline);

  // Ends the current sleep, or else the next one. Thread-safe.
  void interrupt();

  // A failure is ignored, because no option that we set is worth losing a connection for.
  void set_option(int level, int name, int value) {
    setsockopt(native(), level, name, reinterpret_cast<const char*>(&value), sizeof value);
  }

 private:
  struct Adopt {
    NativeSocket socket;
  };
  explicit Socket(Adopt adopted);

  NativeState state_;
};

// Call this before any socket function that is used without a Socket, such as getaddrinfo.
void start_networking();
std::system_error last_socket_error();

// This machine's IPv4 addresses on working links, the likeliest for a LAN first.
std::vector<in_addr> interface_addresses();

}  // namespace framewire::net
