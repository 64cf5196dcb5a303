#include "change/row_hashes.hpp"

#include <algorithm>
#include <cassert>
#include <cstdlib>

namespace framewire {

void RowHashes::update(ImageView picture, Rect area) { update_together(picture, {this, 1}, {&area, 1}); }

void RowHashes::update_together(ImageView picture, std::span<RowHashes> all, std::span<const Rect> areas) {
  assert(all.size() == areas.size());
  Rect rows;
  for (std::size_t i = 0; i < all.size(); ++i) {
    all[i].begin(areas[i]);
    rows = bounding(rows, areas[i]);
  }
  for (int y = rows.y; y < rows.bottom(); ++y) {
    for (RowHashes& each : all) {
      const Rect area = each.area_;
      if (!area.empty())
        each.hashes_[y - area.y] = hash_pixels(std::span(picture.at({area.x, y}), area.width));
    }
  }
}

void RowHashes::begin(Rect area) {
  earlier_top_ = area_.y;
  earlier_.swap(hashes_);
  if (area_.x != area.x || area_.width != area.width) earlier_.clear();
  hashes_.resize(area.height);
  area_ = area;
}

void RowHashes::forget(const Region& damage) {
  for (const Rect rect : (damage & area_)) std::fill_n(&hashes_[rect.y - area_.y], rect.height, Hash{});
}

bool RowHashes::matches(int y, int shift_y) const {
  const int source = y - shift_y - earlier_top_;
  return source >= 0 && source < std::ssize(earlier_) && earlier_[source] == hashes_[y - area_.y];
}

Region RowHashes::matching_rows(int shift_y) const {
  RectList runs;
  for (int y = area_.y; y < area_.bottom(); ++y) {
    if (!matches(y, shift_y)) continue;
    if (!runs.empty() && runs.back().bottom() == y) {
      ++runs.back().height;
    } else {
      runs.push_back({area_.x, y, area_.width, 1});
    }
  }
  return Region(runs);
}

std::optional<int> RowHashes::likeliest_shift() const {
  constexpr std::size_t kSamples = 16;
  constexpr int kLeastShareParts = 8;
  // A row that equals the one above it counts as blank. Blank rows are skipped, since they match at any
  // shift.
  SmallList<std::int16_t, 2048> changed;
  for (int y = area_.y + 1; y < area_.bottom(); ++y) {
    const bool blank = hashes_[y - area_.y] == hashes_[y - area_.y - 1];
    if (!blank && !matches(y, 0)) changed.push_back(static_cast<std::int16_t>(y));
  }

  int best_shift = 0;
  std::ptrdiff_t best_count = 0;
  for (std::size_t i = 0; i < changed.size(); i += changed.size() / kSamples + 1) {
    const int y = changed[i];
    if (best_count > 0 && matches(y, best_shift)) continue;
    // The nearest source leaves the least to redraw.
    for (int distance = 1; distance < area_.height; ++distance) {
      const int shift = matches(y, -distance) ? -distance : distance;
      if (!matches(y, shift)) continue;
      const auto count = std::ranges::count_if(changed, [&](int row) { return matches(row, shift); });
      if (count > best_count) {
        best_shift = shift;
        best_count = count;
      }
      break;
    }
  }
  if (best_count == 0 || kLeastShareParts * best_count < std::ssize(changed)) return std::nullopt;
  return best_shift;
}

}  // namespace framewire
