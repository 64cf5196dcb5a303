#include "capture/portal/source.hpp"

#include <algorithm>
#include <utility>

#include "capture/portal/damage_checker.hpp"
#include "capture/target.hpp"

namespace framewire::portal {
namespace {

constexpr Duration kFormatPatience = 5s;
constexpr Duration kFirstPicturePatience = 200ms;
constexpr Duration kLongestPicturePatience = 5s;
constexpr Duration kShortestRest = 50ms;
// If the stream pauses or resumes just as the compositor changes its format, PipeWire 0.3.65 can leave the
// link without buffers. Only a new negotiation mends that.
constexpr Duration kLinkPatience = 500ms;
// A compositor may agree on DMA-BUF and then fail to allocate any, without a word.
constexpr Duration kDmaBufPatience = 3s;

class PortalSource : public Source {
 public:
  PortalSource(std::shared_ptr<Share> share, const SourceRequest& request)
      : share_(std::move(share)), options_(request.options), stop_(request.stop) {
    const TimePoint deadline = Clock::now() + kFormatPatience;
    do {
      share_->visit([&](const Stream::State& state) { note(state); });
    } while (!refresh_hz_ && share_->wait(deadline));
    if (!share_->is_active()) ask_for_frame_at_ = {};
  }
  ~PortalSource() override { share_->set_active(false); }

  std::optional<Grab> next(TimePoint deadline) override {
    while (true) {
      std::optional<Grab> grab;
      bool has_picture = false;
      share_->visit([&](Stream::State& state) {
        note(state);
        may_be_stale_ |= std::exchange(state.fell_behind, false);
        if (!share_->is_active() || !state.reception.picture_size()) return;
        grab = take(state.reception);
        has_picture = true;
      });
      if (grab || (has_picture && !may_be_stale_)) stop_asking_for_frames();
      if (!has_picture || may_be_stale_) ask_for_frame();
      if (grab) share_->note_picture();
      if (grab || stop_.stop_requested()) return grab;
      const TimePoint wake_at = std::min(ask_for_frame_at_, has_picture ? checker_.check_at() : kNever);
      const bool woken = share_->wait(std::min(deadline, wake_at));
      if (!woken && wake_at >= deadline) return std::nullopt;
    }
  }

  SourceInfo info() const override {
    return {.refresh_hz = refresh_hz_.value_or(0),
            .wait_method = uses_dma_buf_ ? "PipeWire buffers (DMA-BUF)" : "PipeWire buffers"};
  }

  bool suspend() override {
    rest_until({});
    checker_ = {};
    picture_time_ = {};
    return true;
  }

 private:
  void note(const Stream::State& state) {
    refresh_hz_ = state.refresh_hz;
    uses_dma_buf_ = state.uses_dma_buf;
  }

  // A picture is lost if it is sent before our end of the link runs, or while we are behind, and a still
  // screen sends no other. But compositors send one whenever the stream resumes.
  void ask_for_frame() {
    const TimePoint now = Clock::now();
    if (ask_for_frame_at_ == kNever) ask_for_frame_at_ = now + picture_patience_;
    if (now < ask_for_frame_at_) return;
    if (share_->is_active()) return rest_until(now + kShortestRest);
    if (uses_dma_buf_ && !share_->has_shown() && picture_patience_ > kDmaBufPatience) {
      share_->give_up_dma_buf("the compositor sends no DMA-BUF");
    }
    if (picture_patience_ > kLinkPatience) share_->renegotiate();
    share_->set_active(true);
    ask_for_frame_at_ = now + picture_patience_;
    picture_patience_ = std::min(2 * picture_patience_, kLongestPicturePatience);
  }

  void stop_asking_for_frames() {
    ask_for_frame_at_ = kNever;
    picture_patience_ = kFirstPicturePatience;
  }

  void rest_until(TimePoint time) {
    share_->set_active(false);
    may_be_stale_ = false;
    ask_for_frame_at_ = time;
  }

  std::optional<Grab> take(Reception& reception) {
    const Rect area = select_region(*reception.picture_size(), options_);
    share_->session().set_picture_size(*reception.picture_size());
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

  std::shared_ptr<Share> share_;
  CaptureOptions options_;
  std::stop_token stop_;
  std::optional<double> refresh_hz_;
  bool uses_dma_buf_ = false;
  bool may_be_stale_ = false;  // The newest picture that came may not be the newest there is.
  TimePoint ask_for_frame_at_ = kNever;
  Duration picture_patience_ = kFirstPicturePatience;
  DamageChecker checker_;
  TimePoint picture_time_{};  // of the last one taken
  Cursor shown_cursor_;
};

}  // namespace

std::unique_ptr<Source> make_source(std::shared_ptr<Share> share, const SourceRequest& request) {
  return std::make_unique<PortalSource>(std::move(share), request);
}

}  // namespace framewire::portal
