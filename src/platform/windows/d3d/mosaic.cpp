#include "platform/windows/d3d/mosaic.hpp"

#include <algorithm>

#include "capture/target.hpp"

namespace framewire::win32 {
namespace {

// One GPU's share of the mosaic.
struct Section {
  std::unique_ptr<Source> source;
  Point corner;  // where the source's pictures lie in the mosaic
  // What this GPU's monitors cover of those pictures. Another GPU's monitor may lie in between.
  Region shown;
  Cursor cursor;  // relative to the mosaic
  bool has_picture = false;
};

Section make_section(SourceRequest request, Rect area, GpuScene scene) {
  Region covered;
  for (const PlacedScreen& screen : scene.screens) covered |= intersection(screen.area, area);
  const Rect bounds = covered.bounds();
  scene.area = bounds;
  request.options.scale = 1;
  request.options.size.reset();
  request.offload = nullptr;  // an analysis would not hold for the joined picture
  return {.source = make_gpu_source(request, std::move(scene)),
          .corner = bounds.origin() - area.origin(),
          .shown = covered.translated(-bounds.origin())};
}

class Mosaic : public Source {
 public:
  Mosaic(const SourceRequest& request, Rect area, std::vector<GpuScene> scenes)
      : period_(frame_period(request.options, scenes.front().refresh_hz)),
        waiter_(request.stop),
        picture_(area.size()) {
    fill_pixels(picture_.view(), kOpaque);
    for (GpuScene& scene : scenes) sections_.push_back(make_section(request, area, std::move(scene)));
  }

  // No call can sleep on several GPUs, so the GPUs are polled in turn, twice a frame.
  std::optional<Grab> next(TimePoint deadline) override {
    const Interruptible interruptible(&waiter_);
    do {
      bool updated = false;
      for (Section& section : sections_) updated |= collect(section);
      if (updated && std::ranges::all_of(sections_, &Section::has_picture)) return take_pending();
      waiter_.sleep_until(std::min(deadline, Clock::now() + period_ / 2));
    } while (!waiter_.expired(deadline));
    return std::nullopt;
  }

  void interrupt() override { waiter_.interrupt(); }

  void catch_up(const Deliver& deliver) override {
    bool updated = false;
    for (Section& section : sections_) {
      section.source->catch_up([&](const Grab& grab) {
        add(section, grab);
        updated = true;
      });
    }
    if (!updated) return;
    Grab grab = take_pending();
    deliver(grab);
  }

  SourceInfo info() const override { return {sections_.front().source->info().refresh_hz, "timer"}; }

 private:
  bool collect(Section& section) {
    const std::optional<Grab> grab = section.source->next(Clock::now());
    if (grab) add(section, *grab);
    return grab.has_value();
  }

  void add(Section& section, const Grab& grab) {
    const Region damage = section.has_picture ? grab.damage & section.shown : section.shown;
    copy_pixels(grab.pixels, picture_.view().crop(rect_at(section.corner, grab.pixels.size)), damage);
    section.has_picture = true;
    section.cursor = {grab.cursor.shape, grab.cursor.position + section.corner};
    pending_.damage |= damage.translated(section.corner);
    pending_.move_hints = grab.move_hints;
    time_ = std::max(time_, grab.time);
  }

  Grab take_pending() {
    Grab grab = std::exchange(pending_, {});
    grab.pixels = picture_.view();
    grab.time = time_;
    for (const Section& section : sections_) {
      if (section.cursor.shape) grab.cursor = section.cursor;
    }
    return grab;
  }

  Duration period_;
  Waiter waiter_;
  Image picture_;
  std::vector<Section> sections_;
  Grab pending_;
  TimePoint time_;
};

}  // namespace

std::unique_ptr<Source> make_mosaic(const SourceRequest& request, Rect area, std::vector<GpuScene> scenes) {
  return std::make_unique<Mosaic>(request, area, std::move(scenes));
}

}  // namespace framewire::win32
