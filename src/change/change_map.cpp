#include "change/change_map.hpp"

#include "change/differences.hpp"

namespace framewire {

void ChangeMap::clear() {
  boxes_.clear();
  unknown_ = {};
}

void ChangeMap::add(Rect box, Rect tile) {
  // The rule is that of the rough comparison, so that the GPU and the CPU agree on which tiles are busy.
  if (kSettlingParts * area(box) >= area(tile)) box = tile;
  Rect* last = boxes_.empty() ? nullptr : &boxes_.back();
  if (last != nullptr && last->right() == box.x && last->y == box.y && last->height == box.height) {
    last->width += box.width;
  } else {
    boxes_.push_back(box);
  }
}

Region ChangeMap::damage() const {
  // Many tight boxes would make a ragged region, which is slow to work with.
  constexpr std::size_t kMaxTightBoxes = 32;
  const bool few = boxes_.size() <= kMaxTightBoxes;
  return (few ? Region(boxes_) : Region::snapped(boxes_, kTileSide)) | unknown_;
}

void ChangeMap::append_boxes(const Region& within, RectList& boxes) const {
  const Region known = within - unknown_;
  if (known.empty()) return;
  for (const Rect box : boxes_) {
    if (known.covers(box)) {
      boxes.push_back(box);
    } else if (known.touches(box)) {
      for (const Rect part : (known & box)) boxes.push_back(part);
    }
  }
}

}  // namespace framewire
