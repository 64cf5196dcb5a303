#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "base/bytes.hpp"
#include "base/time.hpp"

namespace framewire::net {

// The peer left, the network failed, or close() was called.
class ConnectionClosed : public Error {
 public:
  explicit ConnectionClosed(const std::string& message) : Error(ErrorCode::kConnectionLost, message) {}
};

// A stream of bytes over TCP, TLS or a WebSocket. One thread reads and writes, sleeping as it does;
// wake() and close() may come from any thread. Reads and writes throw ConnectionClosed.
class Connection {
 public:
  virtual ~Connection() = default;

  // Sleeps until it has read something. Returns 0 at the deadline or after wake(), having lost nothing.
  // With a deadline in the past it takes only what has already arrived.
  virtual std::size_t read_some(std::span<std::uint8_t> buffer, TimePoint deadline) = 0;
  // Sleeps until the OS has taken all of it.
  virtual void write(ByteSpan data) = 0;

  // From now on write() queues what the OS does not take at once, up to a limit, and read_some() sends that
  // while it waits. So a long write holds up no reading. read_some() also returns 0 when the last has gone.
  virtual void enable_write_queue() {}
  virtual std::size_t queued_bytes() const { return 0; }

  // Makes the current or else the next read_some() return. Cheap, and it never blocks.
  virtual void wake() = 0;
  // Makes current and later reads and writes throw.
  virtual void close() = 0;

  // The other side's "HOST:PORT".
  virtual std::string peer() const = 0;
};

// Fills the buffer, sleeping on through wake(). Throws ConnectionClosed at the deadline.
void read_exactly(Connection& connection, std::span<std::uint8_t> buffer, TimePoint deadline = kNever);

}  // namespace framewire::net
