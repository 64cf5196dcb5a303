#pragma once

#include <cstdint>
#include <memory>

#include "image/image.hpp"

namespace framewire::test {

// A compositor's end of a real PipeWire stream, for what Mutter 43 does not do: it reports damage, counts its
// buffers, pads its rows, swaps red and blue, and renegotiates when the picture's size changes.
class PipeWireScreen {
 public:
  explicit PipeWireScreen(Size size);
  ~PipeWireScreen();

  std::uint32_t node() const;
  void show(ImageView picture, const Region& changed);

 private:
  struct Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace framewire::test
