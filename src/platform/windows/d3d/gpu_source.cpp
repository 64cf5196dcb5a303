#include "platform/windows/d3d/gpu_source.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "capture/target.hpp"
#include "platform/windows/common/desktop.hpp"
#include "platform/windows/common/dib.hpp"
#include "platform/windows/common/failure.hpp"
#include "platform/windows/common/pointer.hpp"
#include "platform/windows/common/priority.hpp"
#include "platform/windows/d3d/compositor.hpp"
#include "platform/windows/d3d/readback_ring.hpp"

namespace framewire::win32 {
namespace {

constexpr Duration kCheckPeriod = 500ms;
// The first check comes this soon. A monitor that has sent no picture by then gets one from GDI.
constexpr Duration kSilenceTimeout = 250ms;
// A mouse can report 8000 times a second. After an update that changed nothing, the source rests this long,
// so that the next reports merge into one.
constexpr Duration kRest = 2ms;
// Nothing ends a wait in AcquireNextFrame. A program that has asked for a look will soon ask again, so for
// some time the source waits only briefly.
constexpr Duration kTimeToExpectInterruption = 10s;
constexpr Duration kShortWait = 8ms;
// Windows resets a GPU that hangs for two seconds.
constexpr Duration kCopyTimeout = 5s;

// What the compositor holds of a screen.
enum class Content { kNone, kStandIn, kLive };

class GpuSource : public Source {
 public:
  GpuSource(const SourceRequest& request, GpuScene scene)
      : options_(request.options),
        scene_(std::move(scene)),
        period_(frame_period(options_, scene_.refresh_hz)),
        waiter_(request.stop),
        analyser_(scene_.gpu, request.offload, period_),
        contents_(scene_.screens.size()) {
    if (options_.prioritise_process) priority_.emplace();
    if (scene_.area) show(*scene_.area);
  }

  std::optional<Grab> next(TimePoint deadline) override {
    const Interruptible interruptible(&waiter_);
    const PhysicalPixels physical;
    if (ring_) ring_->reclaim();
    do {
      if (Clock::now() >= check_due_) check();
      // The analyser is not prepared before the first picture, which must not wait for the shaders.
      const TimePoint prepare_due = has_delivered_ ? analyser_.prepare() : kNever;
      const TimePoint until = std::min({deadline, check_due_, prepare_due});
      const bool expects_interruption = Clock::now() < caught_up_at_ + kTimeToExpectInterruption;
      if (!ring_ || !ring_->busy())
        look(expects_interruption ? std::min(until, Clock::now() + kShortWait) : until);
      if (!ring_ || !ring_->busy()) continue;
      if (std::optional<Grab> grab = await_copy(until)) {
        has_delivered_ = true;
        return grab;
      }
    } while (!waiter_.expired(deadline));
    return std::nullopt;
  }

  void interrupt() override { waiter_.interrupt(); }

  void catch_up(const Deliver& deliver) override {
    const PhysicalPixels physical;
    waiter_.end_interruption();
    caught_up_at_ = Clock::now();
    if (caught_up_at_ >= check_due_) check();
    deliver_copies(deliver);
    look(Clock::now());
    deliver_copies(deliver);
  }

  SourceInfo info() const override {
    return {scene_.refresh_hz, fmt::format("{}, then {}", scene_.screens.front().screen->wait_method(),
                                           scene_.gpu->wait_method())};
  }

 private:
  void deliver_copies(const Deliver& deliver) {
    const TimePoint deadline = Clock::now() + kCopyTimeout;
    while (ring_ && ring_->busy()) {
      if (waiter_.expired(deadline)) throw SourceFailure(Kind::kLost, "the GPU has not finished a copy");
      if (std::optional<Grab> grab = ring_->take(waiter_, deadline)) deliver(*grab);
    }
    if (ring_) ring_->reclaim();
  }

  // Sleeping in a screen's poll() would hide a finished copy, so meanwhile the screens are polled without
  // sleeping. That starts once the copy has taken a whole frame: behind a busy game, several copies in flight
  // keep the rate up.
  std::optional<Grab> await_copy(TimePoint deadline) {
    const TimePoint glance_due = looked_ + period_;
    if (std::optional<Grab> grab = ring_->take(waiter_, std::min(deadline, glance_due))) return grab;
    if (const TimePoint now = Clock::now(); now >= glance_due) {
      looked_ = now;
      if (ring_->has_room()) look(now);
    }
    return std::nullopt;
  }

  // Waits for an update from the screens, and starts reading back what it changed.
  void look(TimePoint deadline) {
    const bool updated = poll_screens(is_complete() && compositor_->changed() ? TimePoint{} : deadline);
    const Cursor cursor = read_cursor();
    if (is_complete() && (compositor_->changed() || cursor != cursor_)) {
      submit(cursor);
    } else if (updated) {
      waiter_.sleep_until(std::min(deadline, Clock::now() + kRest));
    }
  }

  bool is_complete() const { return std::ranges::count(contents_, Content::kNone) == 0; }

  // A thread can sleep on only one screen. This thread sleeps on the screen that last had an update, and for
  // one frame at most.
  bool poll_screens(TimePoint deadline) {
    if (scene_.screens.size() == 1) return poll(0, deadline);
    bool updated = false;
    for (std::size_t index = 0; index < scene_.screens.size(); ++index) updated |= poll(index, TimePoint{});
    return updated || poll(last_updated_, std::min(deadline, Clock::now() + period_));
  }

  bool poll(std::size_t index, TimePoint deadline) {
    const auto use = [this, index](const Surface& surface) { draw(index, surface); };
    const bool updated = scene_.screens[index].screen->poll(waiter_, deadline, use);
    if (updated) last_updated_ = index;
    return updated;
  }

  void draw(std::size_t index, const Surface& surface) {
    Rect& place = scene_.screens[index].area;
    if (surface.upright_size() != place.size()) {
      if (scene_.area)
        throw SourceFailure(Kind::kLost, "the display mode changed; capture restarts by itself");
      place = rect_of(surface.upright_size());
      show(select_region(place.size(), options_));
    }
    compositor_->draw(surface, place.origin() - area_.origin(), contents_[index] != Content::kLive);
    contents_[index] = Content::kLive;
    // All of the damage was outside the region.
    if (!compositor_->changed()) return;
    if (!surface.move_hints.empty()) move_hints_ = surface.move_hints;
    presented_ = std::max(presented_.value_or(submitted_), surface.time);
  }

  void show(Rect area) {
    area_ = area;
    std::ranges::fill(contents_, Content::kNone);
    compositor_.emplace(*scene_.gpu, area.size(), output_size(area.size(), options_));
    ring_.emplace(scene_.gpu, compositor_->output().shape.size, analyser_);
  }

  void submit(const Cursor& cursor) {
    cursor_ = cursor;
    looked_ = Clock::now();
    submitted_ = std::exchange(presented_, {}).value_or(looked_);
    Grab metadata{.damage = compositor_->finish(),
                  .move_hints = std::exchange(move_hints_, {}),
                  .cursor = cursor,
                  .time = submitted_};
    if (compositor_->output().shape.size != area_.size()) {
      metadata.unscaled_size = area_.size();
      metadata.move_hints.clear();
    }
    ring_->submit(compositor_->output(), std::move(metadata));
  }

  Cursor read_cursor() const {
    if (options_.cursor == CursorMode::kHidden) return {};
    const PlacedScreen& any = scene_.screens.front();
    Cursor cursor = any.screen->cursor();
    cursor.position = cursor.position + any.area.origin() - area_.origin();
    return if_within(cursor, area_.size());
  }

  void check() {
    check_due_ = Clock::now() + kCheckPeriod;
    scene_.gpu->check("the GPU", scene_.gpu->device()->GetDeviceRemovedReason());
    for (std::size_t index = 0; index < scene_.screens.size(); ++index) {
      scene_.screens[index].screen->check();
      // Until every monitor has a picture, neither the other monitors nor the pointer can be shown.
      if (scene_.area && contents_[index] == Content::kNone) fill_from_gdi(index);
    }
  }

  void fill_from_gdi(std::size_t index) {
    const Rect part = intersection(scene_.screens[index].area, area_);
    Dib dib(part.size());
    dib.copy_from(nullptr, part.origin());
    compositor_->upload(dib.pixels(), part.origin() - area_.origin());
    contents_[index] = Content::kStandIn;
  }

  CaptureOptions options_;
  GpuScene scene_;
  Duration period_;
  Waiter waiter_;
  Analyser analyser_;
  bool has_delivered_ = false;
  TimePoint caught_up_at_{};
  std::optional<GpuPriority> priority_;

  Rect area_;
  std::optional<Compositor> compositor_;
  std::optional<ReadbackRing> ring_;
  std::vector<Content> contents_;  // one for each screen
  std::size_t last_updated_ = 0;

  // What the next submission will carry.
  OffsetList move_hints_;
  std::optional<TimePoint> presented_;

  Cursor cursor_;
  TimePoint submitted_ = Clock::now();  // no picture's time goes back before this
  TimePoint looked_;
  TimePoint check_due_ = Clock::now() + kSilenceTimeout;
};

}  // namespace

std::unique_ptr<Source> make_gpu_source(const SourceRequest& request, GpuScene scene) {
  return std::make_unique<GpuSource>(request, std::move(scene));
}

}  // namespace framewire::win32
