#include "encode/job.hpp"

namespace framewire {

Region Job::lossy_video() const {
  // So much video may be coded exactly, which keeps a small animation sharp. That takes a millisecond or two,
  // about as long as a whole screen takes lossily. A slower link, which shows in a coarser step, gets less.
  constexpr std::int64_t kExactBudgetPx = 64 * kTilePx;
  const std::int64_t video_px = video.area();
  if (step == 0 || video_px == 0) return {};
  // Once lossy, a video stays so until it stops, so that it does not flicker between the two codings.
  const bool is_lossy =
      video_px * step > kExactBudgetPx * kFinestStep || 2 * (video & lossy).area() > video_px;
  return is_lossy ? video : Region();
}

}  // namespace framewire
