#pragma once

#include <algorithm>
#include <bit>
#include <numbers>

#include "net/connection.hpp"

namespace framewire::net {

// Keeps a connection's limit of unsent bytes near what its link carries during one frame at 60 Hz.
class UnsentLimit {
 public:
  explicit UnsentLimit(Connection& connection) : connection_(connection) {}

  // The limit changes only once it is wrong by a factor of two, since a change is a system call. It is the
  // nearest power of two, so that a gigabit link has at least 1 MiB, whatever its rate was before.
  void follow(double bytes_per_second) {
    const auto wanted = static_cast<std::size_t>(bytes_per_second * to_seconds(kUnsentTime));
    if (wanted < 2 * bytes_ && (wanted > bytes_ / 2 || bytes_ == kLeastBytes)) return;
    const auto nearest =
        std::bit_floor(static_cast<std::size_t>(static_cast<double>(wanted) * std::numbers::sqrt2));
    bytes_ = std::max(nearest, kLeastBytes);
    connection_.limit_unsent_bytes(bytes_);
  }

 private:
  static constexpr Duration kUnsentTime = 16ms;
  // With less, the sender would be woken for every few packets.
  static constexpr std::size_t kLeastBytes = 16 << 10;

  Connection& connection_;
  std::size_t bytes_ = 0;  // 0 until a limit has been set
};

}  // namespace framewire::net
