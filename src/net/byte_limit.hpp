#pragma once

#include <algorithm>
#include <optional>

#include "net/layer.hpp"

namespace framewire::net {

// Ends a connection whose peer sends more than a given number of bytes. This layer goes below TLS, so that
// every byte counts.
class ByteLimit final : public Layer {
 public:
  ByteLimit(std::shared_ptr<Connection> transport, std::size_t bytes)
      : Layer(std::move(transport)), bytes_left_(bytes) {}

  void lift() { bytes_left_.reset(); }
  bool spent() const { return bytes_left_ == 0U; }

  std::size_t read_some(std::span<std::uint8_t> buffer, TimePoint deadline) override {
    if (!bytes_left_) return transport().read_some(buffer, deadline);
    if (spent()) throw ConnectionClosed("the other side sent too much");
    const std::size_t count =
        transport().read_some(buffer.first(std::min(buffer.size(), *bytes_left_)), deadline);
    *bytes_left_ -= count;
    return count;
  }
  void write(ByteSpan data) override { transport().write(data); }

 private:
  std::optional<std::size_t> bytes_left_;
};

}  // namespace framewire::net
