#include "capture/wayland/source.hpp"

#include <algorithm>
#include <list>
#include <utility>

#include "capture/linux/failure.hpp"
#include "capture/target.hpp"
#include "capture/wayland/output_copier.hpp"

namespace framewire::wayland {
namespace {

// A caller that stays away for this many frames is not keeping up.
constexpr int kLatePeriods = 2;

class WaylandSource : public Source {
 public:
  WaylandSource(const std::string& socket_path, const SourceRequest& request, TargetIdentity& identity)
      : compositor_(socket_path, request.stop) {
    const std::vector<MonitorInfo> monitors = compositor_.monitors();
    const DesktopArea chosen = identity.area(monitors, request.options);
    refresh_hz_ = chosen.refresh_hz;
    period_ = frame_period(request.options, refresh_hz_);
    request_ahead_ = request.options.max_fps == 0 || request.options.max_fps >= 0.9 * refresh_hz_;
    pool_.emplace(chosen.area.size());
    for (const std::size_t index : chosen.monitors) {
      parts_.emplace_back(compositor_, compositor_.outputs()[index],
                          request.options.cursor == CursorMode::kPainted,
                          translated(monitors[index].area, -chosen.area.origin()));
    }
  }

  std::optional<Grab> next(TimePoint deadline) override {
    caller_is_late_ = Clock::now() > last_grab_ + kLatePeriods * period_;
    if (caller_is_late_ && asked_ahead_) refresh_copies(deadline);
    do {
      if (compositor_.outputs_changed()) throw lost("the monitors changed");
      if (collect()) return make_grab();
      request();
    } while (compositor_.dispatch(deadline));
    return std::nullopt;
  }

  SourceInfo info() const override { return {.refresh_hz = refresh_hz_, .wait_method = "screencopy events"}; }

 private:
  struct Part {
    Part(const Compositor& compositor, const Compositor::Output& output, bool with_cursor, Rect place)
        : copier(compositor, output, with_cursor), area(place) {}

    OutputCopier copier;
    Rect area;  // of the whole output, in the picture
    std::optional<Copy> newest;
  };

  Rect bounds() const { return rect_of(pool_->size()); }

  void request() {
    for (Part& part : parts_) part.copier.request();
  }

  // What was asked for in advance has grown old while the caller held back. A newer copy comes with the next
  // refresh, unless the screen has stood still since.
  void refresh_copies(TimePoint deadline) {
    asked_ahead_ = false;
    compositor_.dispatch(Clock::now());
    if (!collect()) return;
    request();
    const TimePoint old_copy = time_;
    const TimePoint until = std::min(deadline, Clock::now() + kLatePeriods * period_);
    while (time_ == old_copy && compositor_.dispatch(until) && !compositor_.outputs_changed()) collect();
  }

  // Whether there is a new picture.
  bool collect() {
    for (Part& part : parts_) {
      std::optional<Copy> copy = part.copier.take();
      if (!copy) continue;
      damage_ |= copy->damage.translated(part.area.origin()) & bounds();
      time_ = copy->time;
      part.newest = std::move(copy);
    }
    return !damage_.empty() && std::ranges::all_of(parts_, [](const Part& part) { return !!part.newest; });
  }

  Grab make_grab() {
    // To catch every refresh, the next request must be out while this picture is worked on. Under a lower cap
    // its answer would only grow old.
    last_grab_ = Clock::now();
    asked_ahead_ = request_ahead_ && !caller_is_late_;
    if (asked_ahead_) {
      request();
      compositor_.flush();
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
      const Region piece = buffer->stale & part.area;
      for (const Rect rect : piece) {
        part.newest->picture.draw(rect.origin() - part.area.origin(), buffer->pixels.crop(rect));
      }
      buffer->stale -= piece;
    }
    for (const Rect gap : buffer->stale) fill_pixels(buffer->pixels.crop(gap), kOpaque);
    buffer->stale = {};
    return buffer;
  }

  Compositor compositor_;
  std::list<Part> parts_;
  std::optional<BufferPool> pool_;
  double refresh_hz_ = 0;
  Duration period_{};
  bool request_ahead_ = false;
  bool asked_ahead_ = false;
  bool caller_is_late_ = false;
  TimePoint last_grab_{};
  Region damage_;
  TimePoint time_;
};

}  // namespace

std::unique_ptr<Source> make_source(const std::string& socket_path, const SourceRequest& request,
                                    TargetIdentity& identity) {
  return std::make_unique<WaylandSource>(socket_path, request, identity);
}

}  // namespace framewire::wayland
