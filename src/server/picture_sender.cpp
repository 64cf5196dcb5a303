#include "server/picture_sender.hpp"

#include <vector>

namespace framewire {
namespace {

// Refinement goes in slices that take this long on the link, so that a new change never waits behind much.
constexpr Duration kRefinementSlice = 4ms;
constexpr double kExactPhotoBytesPerPx = 1.5;
constexpr std::int64_t kLeastRefinementPx = 8192;
// About 2 ms of coding, which the frame beside it can afford.
constexpr std::int64_t kMostRefinementBesideChangesPx = 32 * kTilePx;
// Under unbroken change, still areas get a slice this often.
constexpr Duration kRefinementTurn = 50ms;

}  // namespace

TimePoint PictureSender::due(Rect area, bool has_new_picture, TimePoint now) const {
  const bool urgent = has_new_picture || backlog_.is_missing(area);
  return std::max(link_.ready_at(now), urgent ? TimePoint{} : backlog_.refinement_due(area));
}

bool PictureSender::write(Delivery delivery, Rect area, PictureEncoder& encoder, ByteWriter& out,
                          TimePoint now) {
  const Picture& picture = delivery.picture;
  const std::int64_t refine_px = refinement_budget_px(!delivery.changes.empty(), now);
  Job job = backlog_.plan(std::move(delivery.changes), area, refine_px, now);
  const bool changed = !job.moves.empty() || !job.dirty.empty();
  if (!changed && job.refine.empty()) return false;
  job.picture = picture.pixels;
  job.sequence = picture.sequence;
  job.in_parts = true;
  job.step = quality_.step();
  // The GPU has coded at the step that was wanted a frame or two ago.
  if (picture.analysis != nullptr && job.step != 0 &&
      quality_.accepts(picture.analysis->coded_tiles.step())) {
    job.coded_tiles = &picture.analysis->coded_tiles;
    job.step = job.coded_tiles->step();
  }

  const std::size_t start = out.size();
  const Region lossy = encoder.encode(job, out);
  backlog_.add_lossy(lossy, now);
  if (!job.refine.empty()) {
    last_refinement_ = now;
  } else if (!lossy.empty()) {
    lossy_update_ = LossyUpdate{.frame_interval = picture.interval};
  }
  count_part(out.size() - start, !encoder.has_more_parts());
  return changed;
}

void PictureSender::write_part(const Picture& picture, PictureEncoder& encoder, ByteWriter& out) {
  const std::size_t start = out.size();
  if (picture.pixels.size == size_) {
    encoder.write_part(picture.pixels, picture.sequence, out);
  } else {
    // The update has promised rectangles of the old size. Every row of this picture is the same black one.
    const std::vector<Pixel> black_row(size_.width);
    encoder.write_part({black_row.data(), 0, size_}, /*sequence=*/0, out);
  }
  count_part(out.size() - start, !encoder.has_more_parts());
}

void PictureSender::count_part(std::size_t bytes, bool is_last) {
  if (!lossy_update_) return;
  lossy_update_->bytes += bytes;
  if (!is_last) return;
  quality_.adapt(lossy_update_->bytes, lossy_update_->frame_interval, link_.bytes_per_second());
  lossy_update_.reset();
}

std::int64_t PictureSender::refinement_budget_px(bool alongside_changes, TimePoint now) const {
  if (alongside_changes && now < last_refinement_ + kRefinementTurn) return 0;
  // While nothing changes, a slice also fills the time that its ack takes to come back.
  const Duration slice =
      kRefinementSlice +
      (alongside_changes ? Duration{} : std::min(link_.base_round_trip(), kRefinementTurn));
  const double bytes = link_.bytes_per_second() * to_seconds(slice);
  const auto pixels = std::max(kLeastRefinementPx, static_cast<std::int64_t>(bytes / kExactPhotoBytesPerPx));
  return alongside_changes ? std::min(pixels, kMostRefinementBesideChangesPx) : pixels;
}

}  // namespace framewire
