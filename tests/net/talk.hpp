#pragma once

#include <gtest/gtest.h>

#include <array>
#include <string>

#include "net/connection.hpp"
#include "support/environment.hpp"

// For tests that play one end of a connection.
namespace framewire::test {

inline TimePoint soon() { return Clock::now() + kTimeout; }

inline void send_text(net::Connection& connection, std::string_view text) {
  connection.write(ByteWriter().text(text).span());
}

// Everything until the other side hangs up, which it must do.
inline std::string read_to_end(net::Connection& connection) {
  std::string text;
  try {
    std::array<std::uint8_t, 4096> piece{};
    for (const TimePoint deadline = soon(); Clock::now() < deadline;) {
      text.append(piece.begin(),
                  piece.begin() + static_cast<std::ptrdiff_t>(connection.read_some(piece, deadline)));
    }
    ADD_FAILURE() << "the connection stayed open";
  } catch (const net::ConnectionClosed&) {
  }
  return text;
}

}  // namespace framewire::test
