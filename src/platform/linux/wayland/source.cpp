#include "platform/linux/wayland/source.hpp"

#include <algorithm>
#include <atomic>
#include <utility>
#include <vector>

#include "capture/target.hpp"
#include "platform/linux/common/failure.hpp"
#include "platform/linux/wayland/copier.hpp"
#include "platform/linux/wayland/window_follower.hpp"

namespace framewire::wayland {
namespace {

// A caller that stays away for this many frames is not keeping up.
constexpr int kLatePeriods = 2;

class WaylandSource : public Source {
 public:
  WaylandSource(std::unique_ptr<Compositor> compositor, const CaptureOptions& options, Chosen& chosen)
      : compositor_(std::move(compositor)), options_(options) {
    if (options.window.empty()) {
      add_outputs(chosen.identity);
    } else {
      add_window(chosen);
    }
    period_ = frame_period(options, refresh_hz_);
    request_ahead_ = options.max_fps == 0 || options.max_fps >= 0.9 * refresh_hz_;
  }

  std::optional<Grab> next(TimePoint deadline) override {
    caller_is_late_ = Clock::now() > last_grab_ + kLatePeriods * period_;
    if (caller_is_late_ && asked_ahead_) refresh_copies(deadline);
    do {
      check_target();
      if (collect()) return make_grab();
      request();
    } while (!is_interrupted_.exchange(false) && compositor_->dispatch(deadline));
    return std::nullopt;
  }

  void interrupt() override {
    is_interrupted_ = true;
    compositor_->wake();
  }

  // A request that is still unanswered proves that nothing has changed. Without one, only the next refresh
  // tells. So a request is left behind, for the next call.
  void catch_up(const Deliver& deliver) override {
    compositor_->sync();
    check_target();
    collect();
    if (!awaits_copy_) await_newer_copy(kNever);
    check_target();
    if (collect()) {
      Grab grab = make_grab();
      deliver(grab);
    }
    request();
    compositor_->flush();
    asked_ahead_ = true;
  }

  SourceInfo info() const override {
    return {.refresh_hz = refresh_hz_,
            .wait_method = parts_.front().copier->protocol() + std::string(" events")};
  }

 private:
  struct Part {
    std::unique_ptr<Copier> copier;
    Rect area;  // of the whole output or window, in the picture
    std::optional<Copy> newest;
  };

  void check_target() const {
    // TargetIdentity decides at the reopening whether that ends the share.
    if (window_ && window_->closed) throw lost("the window was closed");
    if (compositor_->outputs_changed()) throw lost("the monitors changed");
  }

  bool with_cursor() const { return options_.cursor == CursorMode::kPainted; }

  void add_outputs(TargetIdentity& identity) {
    check_copies_outputs(*compositor_);
    const std::vector<MonitorInfo> monitors = compositor_->monitors();
    const DesktopArea chosen = identity.area(monitors, options_);
    refresh_hz_ = chosen.refresh_hz;
    pool_.emplace(chosen.area.size());
    for (const std::size_t index : chosen.monitors) {
      const Compositor::Output& output = compositor_->outputs()[index];
      parts_.push_back({.copier = offers_image_copy(*compositor_)
                                      ? make_image_copier(*compositor_, output, with_cursor())
                                      : make_screencopy_copier(*compositor_, output, with_cursor()),
                        .area = translated(monitors[index].area, -chosen.area.origin())});
    }
  }

  void add_window(Chosen& chosen) {
    WindowFollower follower(toplevels_.emplace(*compositor_), chosen.window_identifier);
    window_ = toplevels_->find(chosen.identity.window(options_.window, follower));
    // Wayland does not tell which monitor a window is on.
    for (const Compositor::Output& output : compositor_->outputs()) {
      refresh_hz_ = std::max(refresh_hz_, output.refresh_hz);
    }
    parts_.push_back({.copier = make_image_copier(*compositor_, window_->handle.get(), with_cursor())});
  }

  // Only a window's copies tell how large the window is.
  void resize(Part& part, Size size) {
    if (!window_) throw lost("the monitor's mode changed");
    const Rect region = select_region(size, options_);
    part.area = rect_at(-region.origin(), size);
    pool_.emplace(region.size());
    damage_ = bounds();
  }

  Rect bounds() const { return rect_of(pool_->size()); }

  void request() {
    for (Part& part : parts_) part.copier->request();
    awaits_copy_ = true;
  }

  // A copy that was asked for in advance has grown old while the caller held back. A newer copy comes with
  // the next refresh, unless the screen has stood still since.
  void refresh_copies(TimePoint deadline) {
    asked_ahead_ = false;
    compositor_->dispatch(Clock::now());
    if (!compositor_->outputs_changed() && collect()) await_newer_copy(deadline);
  }

  void await_newer_copy(TimePoint deadline) {
    request();
    const TimePoint old_copy = time_;
    const TimePoint until = std::min(deadline, Clock::now() + kLatePeriods * period_);
    while (time_ == old_copy && compositor_->dispatch(until) && !compositor_->outputs_changed()) collect();
  }

  // Whether there is a new picture.
  bool collect() {
    for (Part& part : parts_) {
      std::optional<Copy> copy = part.copier->take();
      if (!copy) continue;
      if (copy->picture.upright_size() != part.area.size()) resize(part, copy->picture.upright_size());
      damage_ |= copy->damage.translated(part.area.origin()) & bounds();
      time_ = copy->time;
      awaits_copy_ = false;
      part.newest = std::move(copy);
    }
    return !damage_.empty() && std::ranges::all_of(parts_, [](const Part& part) { return !!part.newest; });
  }

  Grab make_grab() {
    // To catch every refresh, the next request must be out while this picture is worked on. Under a lower
    // cap, that request's copy would only grow old.
    last_grab_ = Clock::now();
    asked_ahead_ = request_ahead_ && !caller_is_late_;
    if (asked_ahead_) {
      request();
      compositor_->flush();
    }
    pool_->add_damage(damage_);
    const std::shared_ptr<Buffer> buffer = can_lend() ? lend() : compose();
    return {.pixels = buffer->pixels, .buffer = buffer, .damage = std::exchange(damage_, {}), .time = time_};
  }

  bool can_lend() const {
    const Part& part = parts_.front();
    return parts_.size() == 1 && part.newest->buffer->pixels.data && contains(part.area, bounds());
  }

  // The compositor's copy becomes the frame.
  std::shared_ptr<Buffer> lend() {
    Part& part = parts_.front();
    std::shared_ptr<Buffer> buffer = std::exchange(part.newest, std::nullopt)->buffer;
    buffer->pixels = buffer->pixels.crop(translated(bounds(), -part.area.origin()));
    return buffer;
  }

  std::shared_ptr<Buffer> compose() {
    std::shared_ptr<Buffer> buffer = pool_->acquire();
    for (const Part& part : parts_) {
      const Region stale_part = buffer->stale & part.area;
      for (const Rect rect : stale_part) {
        part.newest->picture.draw(rect.origin() - part.area.origin(), buffer->pixels.crop(rect));
      }
      buffer->stale -= stale_part;
    }
    for (const Rect gap : buffer->stale) fill_pixels(buffer->pixels.crop(gap), kOpaque);
    buffer->stale = {};
    return buffer;
  }

  std::unique_ptr<Compositor> compositor_;
  CaptureOptions options_;
  std::optional<Toplevels> toplevels_;
  const Toplevels::Toplevel* window_ = nullptr;
  std::vector<Part> parts_;
  std::optional<BufferPool> pool_;
  double refresh_hz_ = 0;
  Duration period_{};
  bool request_ahead_ = false;
  bool asked_ahead_ = false;
  bool awaits_copy_ = false;  // No copy has come since the last request.
  std::atomic<bool> is_interrupted_ = false;
  bool caller_is_late_ = false;
  TimePoint last_grab_{};
  Region damage_;
  TimePoint time_;
};

}  // namespace

void check_copies_outputs(const Compositor& compositor) {
  if (offers_image_copy(compositor) || offers_screencopy(compositor)) return;
  throw unavailable(
      "this compositor lacks ext-image-copy-capture and wlr-screencopy, as GNOME does: use the backend "
      "portal");
}

std::unique_ptr<Source> make_source(std::unique_ptr<Compositor> compositor, const CaptureOptions& options,
                                    Chosen& chosen) {
  return std::make_unique<WaylandSource>(std::move(compositor), options, chosen);
}

}  // namespace framewire::wayland
