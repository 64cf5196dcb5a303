#include "platform/linux/portal/stream_reader.hpp"

#include <algorithm>
#include <utility>

#include "capture/target.hpp"

namespace framewire::portal {
namespace {

// The wait for a picture doubles with each request that brings none, up to this limit.
constexpr Duration kLongestPictureTimeout = 5s;
// A stream is made inactive for this long, so that the compositor sees it pause and resume.
constexpr Duration kShortestRest = 50ms;
// If the stream pauses or resumes just as the compositor changes its format, PipeWire 0.3.65 can leave the
// link without buffers. Only a new negotiation mends that.
constexpr Duration kLinkTimeout = 500ms;
// A compositor may agree on DMA-BUF and then fail to allocate any, without a word.
constexpr Duration kDmaBufTimeout = 3s;

}  // namespace

StreamReader::StreamReader(Stream& stream, CaptureOptions options, bool has_shown)
    : stream_(stream),
      options_(std::move(options)),
      has_shown_(has_shown),
      ask_for_frame_at_(stream.is_active() ? kNever : TimePoint()) {}

bool StreamReader::has_format() {
  stream_.visit([&](const Stream::State& state) { note(state); });
  return refresh_hz_.has_value();
}

std::optional<Grab> StreamReader::poll() {
  std::optional<Grab> grab;
  has_picture_ = false;
  stream_.visit([&](Stream::State& state) {
    note(state);
    may_be_stale_ |= std::exchange(state.fell_behind, false);
    if (!stream_.is_active() || !state.reception.picture_size()) return;
    grab = take(state.reception);
    has_picture_ = true;
  });
  if (grab || (has_picture_ && !may_be_stale_)) stop_asking_for_frames();
  if (!has_picture_ || may_be_stale_) ask_for_frame();
  has_shown_ |= grab.has_value();
  return grab;
}

TimePoint StreamReader::next_poll() const {
  return std::min(ask_for_frame_at_, has_picture_ ? checker_.check_at() : kNever);
}

void StreamReader::suspend() {
  rest_until({});
  checker_ = {};
  picture_time_ = {};
}

void StreamReader::note(const Stream::State& state) {
  refresh_hz_ = state.refresh_hz;
  uses_dma_buf_ = state.uses_dma_buf;
}

// A picture is lost if it is sent before our end of the link runs, or while we are behind, and a still
// screen sends no other. But compositors send one whenever the stream resumes.
void StreamReader::ask_for_frame() {
  const TimePoint now = Clock::now();
  if (ask_for_frame_at_ == kNever) ask_for_frame_at_ = now + picture_timeout_;
  if (now < ask_for_frame_at_) return;
  if (stream_.is_active()) return rest_until(now + kShortestRest);
  if (uses_dma_buf_ && !has_shown_ && picture_timeout_ > kDmaBufTimeout) {
    stream_.give_up_dma_buf("the compositor sends no DMA-BUF");
  }
  if (picture_timeout_ > kLinkTimeout) stream_.renegotiate();
  stream_.set_active(true);
  ask_for_frame_at_ = now + picture_timeout_;
  picture_timeout_ = std::min(2 * picture_timeout_, kLongestPictureTimeout);
}

void StreamReader::stop_asking_for_frames() {
  ask_for_frame_at_ = kNever;
  picture_timeout_ = kFirstPictureTimeout;
}

void StreamReader::rest_until(TimePoint time) {
  stream_.set_active(false);
  may_be_stale_ = false;
  ask_for_frame_at_ = time;
}

std::optional<Grab> StreamReader::take(Reception& reception) {
  const Rect area = select_region(*reception.picture_size(), options_);
  const TimePoint now = Clock::now();
  std::optional<Region> reported;
  if (std::exchange(picture_time_, reception.time()) != reception.time()) {
    reported = (reception.take_damage() & area).translated(-area.origin());
  }
  Cursor cursor = reception.cursor();
  if (cursor.shape) cursor.position = cursor.position - area.origin();
  const bool cursor_changed = cursor != shown_cursor_;
  if (!reported && !cursor_changed && now < checker_.check_at()) return std::nullopt;

  const auto draw = [&](const Region& region, MutableImageView to) {
    reception.draw(region, area.origin(), to);
  };
  Grab grab = checker_.update(area.size(), reported, draw, now);
  if (grab.damage.empty() && !cursor_changed) return std::nullopt;
  shown_cursor_ = cursor;
  grab.cursor = cursor;
  grab.time = reported ? reception.time() : now;
  return grab;
}

}  // namespace framewire::portal
