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
  append_to_row(boxes_, box);
}

Region ChangeMap::damage() const {
  // Many tight boxes would make a ragged region, which is slow to work with.
  constexpr std::size_t kMaxTightBoxes = 32;
  const bool few = boxes_.size() <= kMaxTightBoxes;
  return (few ? Region(boxes_) : Region::snapped(boxes_, kTileSide)) | unknown_;
}

}  // namespace framewire
