#include "change/still_tiles.hpp"

#include <array>

#include "change/hash.hpp"

namespace framewire {
namespace {

constexpr std::int64_t kTilesPerProbe = 24;
constexpr int kSampledRows = 4;

int sampled_row(ImageView tile, int index) { return (2 * index + 1) * tile.size.height / (2 * kSampledRows); }

std::uint64_t hash_of_sample(ImageView tile) {
  std::array<Pixel, std::size_t{kSampledRows} * kTileSide> rows{};
  for (int index = 0; index < kSampledRows; ++index) {
    std::copy_n(tile.row(sampled_row(tile, index)), tile.size.width,
                &rows.at(std::size_t{kTileSide} * index));
  }
  return hash_pixels(rows)[0];
}

}  // namespace

Region StillTiles::probe(ImageView picture, const Region& tiles, const Region& changed, TimePoint now) {
  samples_.resize(area(cells_touched(picture.bounds(), kTileSide)));
  RectList still;
  std::int64_t first_of_rect = 0;
  const std::int64_t end = next_ + kTilesPerProbe;
  for (const Rect rect : tiles) {
    const Rect cells = cells_touched(rect, kTileSide);
    for (; next_ < std::min(end, first_of_rect + area(cells)); ++next_) {
      const auto index = static_cast<int>(next_ - first_of_rect);
      const Point corner{(cells.x + index % cells.width) * kTileSide,
                         (cells.y + index / cells.width) * kTileSide};
      const Rect tile = intersection(rect_at(corner, {kTileSide, kTileSide}), picture.bounds());
      Sample& sample = samples_[tile_index(tile, picture.size)];
      if (changed.touches(tile)) {
        sample = {};
        continue;
      }
      const std::uint64_t hash = hash_of_sample(picture.crop(tile));
      if (hash != sample.hash || sample.since == kNever) {
        sample = {hash, now};
      } else if (now - sample.since >= kStillTime) {
        append_to_row(still, tile);
        sample = {};
      }
    }
    first_of_rect += area(cells);
  }
  if (next_ >= first_of_rect) next_ = 0;
  return Region(still);
}

}  // namespace framewire
