#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "image/image.hpp"

namespace framewire::test {

// Just enough of a compositor to be captured, for what headless sway cannot do: outputs that are unplugged,
// and buffers that are upside down, have padded rows, or are in another format.
class FakeCompositor {
 public:
  struct Options {
    Size size{131, 77};
    std::uint32_t shm_format = 1;  // XRGB8888; any other is filled as XBGR8888
    int padding_px = 0;
    bool y_inverted = false;
    bool screencopy = true;
    bool copies_fail = false;
  };

  explicit FakeCompositor(const Options& options);
  ~FakeCompositor();

  std::string socket_path() const;
  void show(ImageView picture, const Region& changed);
  void set_plugged_in(bool plugged_in);

 private:
  struct Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace framewire::test
