#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "image/image.hpp"

namespace framewire::test {

// A compositor's end of a real PipeWire stream, for what Mutter 43 does not do. It reports damage, counts its
// buffers, pads its rows, swaps red and blue in memory, and renegotiates when the picture's size changes. As
// later Mutters do, it picks among DMA-BUF modifiers, and skips a frame that is early for the agreed rate.
class PipeWireScreen {
 public:
  struct Options {
    // Best first, from stand_in_gpu.hpp. With none it offers only ordinary memory.
    std::vector<std::uint64_t> modifiers;
    // As Mutter 45 to 50.4 under a full-screen game: only a DMA-BUF gets frames.
    bool direct_scanout = false;
    // It agrees on DMA-BUF, and then sends none.
    bool dma_buf_is_broken = false;
    // As Mutter 50.0 to 50.2 on a monitor that is not at the top.
    bool misplaces_damage = false;
    // The lowest limit on the rate that it offers, where 0 is none. Mutter 48 has 1.
    std::uint32_t least_fps = 0;
  };
  struct Counts {
    int frames = 0;
    int too_early = 0;
  };

  PipeWireScreen(Size size, const Options& options);
  ~PipeWireScreen();

  std::uint32_t node() const;
  void show(ImageView picture, const Region& changed);
  // It is 144 at first.
  void set_refresh_hz(std::uint32_t refresh_hz);
  // From now on, every refresh has a frame.
  void animate();
  // As a link that is stuck: no frame is sent until a format is agreed again.
  void stall();
  Counts counts() const;
  // 0 if there is no limit.
  double agreed_max_fps() const;

 private:
  struct Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace framewire::test
