#include "platform/windows/d3d/mosaic.hpp"

#include <algorithm>

#include "capture/target.hpp"

namespace framewire::win32 {
namespace {

// One GPU's share of the mosaic.
struct Tile {
  std::unique_ptr<Source> source;
  Point corner;  // where the source's pictures lie in the mosaic
  // What this GPU's monitors cover of those pictures. Another GPU's monitor may lie in between.
  Region shown;
  Cursor cursor;  // relative to the mosaic
  bool has_picture = false;
};

Tile make_tile(SourceRequest request, Rect area, Scene scene) {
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
  Mosaic(const SourceRequest& request, Rect area, std::vector<Scene> scenes)
      : period_(frame_period(request.options, scenes.front().refresh_hz)),
        waiter_(request.stop),
        picture_(area.size()) {
    fill_pixels(picture_.view(), kOpaque);
    for (Scene& scene : scenes) tiles_.push_back(make_tile(request, area, std::move(scene)));
  }

  // No call can sleep on several GPUs, so the GPUs are polled in turn, twice a frame.
  std::optional<Grab> next(TimePoint deadline) override {
    do {
      bool updated = false;
      for (Tile& tile : tiles_) updated |= collect(tile);
      if (updated && std::ranges::all_of(tiles_, &Tile::has_picture)) return take_pending();
      waiter_.sleep_until(std::min(deadline, Clock::now() + period_ / 2));
    } while (!waiter_.expired(deadline));
    return std::nullopt;
  }

  SourceInfo info() const override { return {tiles_.front().source->info().refresh_hz, "timer"}; }

 private:
  bool collect(Tile& tile) {
    const std::optional<Grab> grab = tile.source->next(Clock::now());
    if (!grab) return false;
    const Region damage = tile.has_picture ? grab->damage & tile.shown : tile.shown;
    copy_pixels(grab->pixels, picture_.view().crop(rect_at(tile.corner, grab->pixels.size)), damage);
    tile.has_picture = true;
    tile.cursor = {grab->cursor.shape, grab->cursor.position + tile.corner};
    pending_.damage |= damage.translated(tile.corner);
    pending_.move_hints = grab->move_hints;
    time_ = std::max(time_, grab->time);
    return true;
  }

  Grab take_pending() {
    Grab grab = std::exchange(pending_, {});
    grab.pixels = picture_.view();
    grab.time = time_;
    for (const Tile& tile : tiles_) {
      if (tile.cursor.shape) grab.cursor = tile.cursor;
    }
    return grab;
  }

  Duration period_;
  Waiter waiter_;
  Image picture_;
  std::vector<Tile> tiles_;
  Grab pending_;
  TimePoint time_;
};

}  // namespace

std::unique_ptr<Source> make_mosaic(const SourceRequest& request, Rect area, std::vector<Scene> scenes) {
  return std::make_unique<Mosaic>(request, area, std::move(scenes));
}

}  // namespace framewire::win32
