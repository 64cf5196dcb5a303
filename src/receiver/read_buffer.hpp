#pragma once

#include <functional>
#include <optional>
#include <utility>
#include <vector>

#include "net/connection.hpp"

namespace framewire {

// Reads ahead from a connection, so that a small update and its fence take one system call.
class ReadBuffer {
 public:
  explicit ReadBuffer(net::Connection& connection) : connection_(connection), buffer_(64 * 1024) {}

  // Sleeps until that many bytes have come. They stay valid until the next call. Memory grows only with the
  // bytes that really arrive.
  ByteSpan take(std::size_t count);
  ByteReader read(std::size_t count) { return ByteReader(take(count)); }
  std::uint8_t u8() { return read(1).u8(); }
  std::uint16_t u16() { return read(2).u16(); }
  std::uint32_t u32() { return read(4).u32(); }
  void drop(std::size_t count);
  // These bytes are the next to be taken.
  void put_back(ByteSpan bytes);
  // Sleeps until take() has at least a byte to give. Returns false if the connection was woken first.
  bool wait();

  // From now on take() throws an Error with kServerSilent if nothing at all comes for this long.
  void set_timeout(std::optional<Duration> timeout) { timeout_ = timeout; }

  // `action` is called before each read, so also in the middle of a long message.
  void set_before_read(std::function<void()> action) { before_read_ = std::move(action); }

  // The bytes that have come since count_received() was last called.
  std::size_t count_received() { return std::exchange(received_, 0); }

 private:
  // Returns false if the connection was woken before anything came.
  bool read_up_to(std::size_t count);

  net::Connection& connection_;
  std::vector<std::uint8_t> buffer_;
  std::function<void()> before_read_;
  std::optional<Duration> timeout_;
  std::optional<TimePoint> waiting_since_;
  std::size_t begin_ = 0;
  std::size_t end_ = 0;
  std::size_t received_ = 0;
};

}  // namespace framewire
