#pragma once

#include <optional>

#include "feed/hub.hpp"
#include "capture/source.hpp"
#include "change/change_finder.hpp"
#include "change/row_filter.hpp"
#include "framewire/capture.hpp"
#include "image/scale.hpp"

namespace framewire {

// Turns grabs into the hub's pictures: scale, cursor, true damage, moves. For one thread at a time.
class Pipeline {
 public:
  // More ragged damage is made coarser.
  static constexpr std::size_t kMaxDamageRects = 256;

  Pipeline(CaptureOptions options, Hub& hub) : options_(std::move(options)), hub_(hub) {}

  // Publishes nothing if nothing really changed.
  void push(const Grab& grab);

 private:
  std::shared_ptr<Buffer> own_pixels(const Grab& grab, Size size);
  Changes find_changes(const Picture& picture, const Region& damage, const Grab& grab);

  CaptureOptions options_;
  Hub& hub_;
  Size grabbed_size_;
  std::optional<Scaler> scaler_;
  std::optional<BufferPool> pool_;
  std::optional<Picture> previous_;
  RowFilter row_filter_;
  ChangeFinder change_finder_;
};

}  // namespace framewire
