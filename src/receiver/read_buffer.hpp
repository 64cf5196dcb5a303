#pragma once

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
  void drop(std::size_t count);

  // The bytes that have come since the last call of this.
  std::size_t count_received() { return std::exchange(received_, 0); }

 private:
  net::Connection& connection_;
  std::vector<std::uint8_t> buffer_;
  std::size_t begin_ = 0;
  std::size_t end_ = 0;
  std::size_t received_ = 0;
};

}  // namespace framewire
