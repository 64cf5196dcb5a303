#pragma once

#include <cassert>
#include <optional>
#include <string>

#include "net/connection.hpp"

namespace framewire::net {

// Sends and reads the messages of a handshake. This class never reads ahead, because the bytes that follow
// may belong to another layer.
class HandshakeIo {
 public:
  explicit HandshakeIo(Connection& connection, TimePoint deadline = kNever)
      : connection_(connection), deadline_(deadline) {}

  void send(const ByteWriter& message) { connection_.write(message.span()); }

  std::uint32_t u8() { return number(1); }
  std::uint32_t u16() { return number(2); }
  std::uint32_t u32() { return number(4); }
  // The caller must limit `size`, since that much memory is allocated.
  std::string text(std::size_t size) {
    std::string text(size, '\0');
    read_exactly(connection_, {reinterpret_cast<std::uint8_t*>(text.data()), size}, deadline_);
    return text;
  }
  // As text(), but returns nothing if not even the first byte comes within `timeout`.
  std::optional<std::string> text_unless_silent(std::size_t size, Duration timeout) {
    assert(size > 0);
    for (const TimePoint until = Clock::now() + timeout; Clock::now() < until;) {
      if (std::uint8_t first = 0; connection_.read_some({&first, 1}, until) == 1) {
        return static_cast<char>(first) + text(size - 1);
      }
    }
    return std::nullopt;
  }

 private:
  std::uint32_t number(std::size_t width) {
    std::uint32_t value = 0;
    for (const char byte : text(width)) value = value << 8 | static_cast<std::uint8_t>(byte);
    return value;
  }

  Connection& connection_;
  TimePoint deadline_;
};

}  // namespace framewire::net
