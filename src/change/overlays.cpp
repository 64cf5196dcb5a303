#include "change/overlays.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>

#include "change/matching_rect.hpp"

namespace framewire {
namespace {

// A search starts from seeds, which are runs of this many pixels, taken from one row in this many.
constexpr int kSeedPx = 16;
// The first row advances by this step, which shares no factor with kSeedPx, so every row gets its turn.
constexpr int kRowStep = 7;
constexpr int kSeedsPerSearch = 2048;
// Smaller rectangles match by chance, and would save little.
constexpr int kLeastSidePx = 8;
constexpr std::int64_t kLeastAreaPx = 1024;
// This limit bounds the time of a search where much matches by chance, as a game's sky and walls do.
constexpr std::size_t kMaxRejects = 16;

bool is_flat(const Pixel* seed) { return std::count(seed, seed + kSeedPx, *seed) == kSeedPx; }

// Counts the sides of `rect` along which over a third of the pixels just outside have changed, or lie beyond
// `limit`. A panel has such an outline. A patch of sky has none, since it ends at the first pixel of a cloud.
int outlined_sides(ImageView before, ImageView after, Rect rect, Rect limit) {
  const auto is_outline = [&](Rect line) {
    if (!contains(limit, line)) return true;
    std::int64_t changed_px = 0;
    for (int y = line.y; y < line.bottom(); ++y) {
      for (int x = line.x; x < line.right(); ++x)
        changed_px += *before.at({x, y}) != *after.at({x, y}) ? 1 : 0;
    }
    return 3 * changed_px > area(line);
  };
  const std::array<Rect, 4> lines{{{rect.x, rect.y - 1, rect.width, 1},
                                   {rect.x, rect.bottom(), rect.width, 1},
                                   {rect.x - 1, rect.y, 1, rect.height},
                                   {rect.right(), rect.y, 1, rect.height}}};
  return static_cast<int>(std::ranges::count_if(lines, is_outline));
}

// Text and icons have many edges along a row, while a plain or shaded surface has next to none.
bool is_plain(ImageView pixels) {
  constexpr int kRowsApart = 4;
  constexpr int kEdgeLevels = 24;
  const auto green = [](Pixel pixel) { return static_cast<int>(pixel >> 8 & 0xff); };
  const auto is_edge = [&](Pixel a, Pixel b) { return std::abs(green(a) - green(b)) > kEdgeLevels; };
  for (int y = 0; y < pixels.size.height; y += kRowsApart) {
    const std::span row(pixels.row(y), pixels.size.width);
    if (std::ranges::adjacent_find(row, is_edge) != row.end()) return false;
  }
  return true;
}

}  // namespace

Region Overlays::area() const {
  Region all;
  for (const Overlay& overlay : overlays_) all |= overlay.rect;
  return all;
}

void Overlays::search(ImageView before, ImageView after, const Region& video, const Region& near_video) {
  const Rect box = video.bounds();
  if (box.empty()) return;
  if (band_top_ >= box.height) {
    band_top_ = 0;
    first_row_ = (first_row_ + kRowStep) % kSeedPx;
  }
  const Rect band{box.x, box.y + band_top_, box.width,
                  ceil_div(kSeedsPerSearch * kSeedPx, box.width) * kSeedPx};
  band_top_ += band.height;
  const Rect limit = near_video.bounds();
  // Flat and detailed seeds have separate limits, so that a flat sky cannot use up the tries that a HUD
  // needs.
  SmallList<Rect, kMaxRejects> flat_rejects;
  SmallList<Rect, kMaxRejects> detailed_rejects;
  const auto try_seed = [&](Rect seed) {
    if (!matches(before, after, seed)) return;
    const bool flat = is_flat(after.at(seed.origin()));
    auto& rejects = flat ? flat_rejects : detailed_rejects;
    if (rejects.size() == kMaxRejects || overlays_.size() == kMaxOverlays) return;
    const auto holds_seed = [&](Rect rect) { return contains(rect, seed); };
    if (std::ranges::any_of(overlays_, holds_seed, &Overlay::rect) ||
        std::ranges::any_of(rejects, holds_seed))
      return;

    const Rect rect = grow_match(before, after, seed, limit);
    if (std::min(rect.width, rect.height) < kLeastSidePx || framewire::area(rect) < kLeastAreaPx) return;
    // A flat rectangle is more often chance, so it needs an outline on all four sides.
    if (outlined_sides(before, after, rect, limit) >= (flat ? 4 : 3)) {
      overlays_.push_back({rect, is_plain(after.crop(rect))});
    } else {
      rejects.push_back(rect);
    }
  };
  for (int y = band.y + first_row_; y < std::min(band.bottom(), box.bottom()); y += kSeedPx) {
    for (const Rect row : video& Rect{box.x, y, box.width, 1}) {
      for (int x = row.x; x + kSeedPx <= row.right(); x += kSeedPx) {
        if (*before.at({x, y}) == *after.at({x, y})) try_seed({x, y, kSeedPx, 1});
      }
    }
  }
}

void Overlays::review(const Region& near_video, const Region& changed) {
  erase_where(overlays_, [&](const Overlay& overlay) {
    const auto [rect, was_plain] = overlay;
    const Region inside = changed & rect;
    const bool is_crossed = !inside.empty() && !contains(inflated(rect, -1), inside.bounds());
    return !near_video.touches(rect) || 4 * inside.area() > framewire::area(rect) ||
           (was_plain && is_crossed);
  });
}

}  // namespace framewire
