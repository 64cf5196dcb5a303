#pragma once

#include <optional>
#include <utility>

#include "net/layer.hpp"

namespace framewire::net {

// Shows the next byte without taking it, to tell which protocol the peer speaks.
class Lookahead final : public Layer {
 public:
  using Layer::Layer;

  // Sleeps until the peer has sent a byte.
  std::uint8_t peek() {
    while (!next_) {
      if (std::uint8_t byte = 0; transport().read_some({&byte, 1}, kNever) == 1) next_ = byte;
    }
    return *next_;
  }

  std::size_t read_some(std::span<std::uint8_t> buffer, TimePoint deadline) override {
    if (!next_ || buffer.empty()) return transport().read_some(buffer, deadline);
    buffer[0] = *next_;
    next_.reset();
    return 1;
  }
  void write(ByteSpan data) override { transport().write(data); }

 private:
  std::optional<std::uint8_t> next_;
};

}  // namespace framewire::net
