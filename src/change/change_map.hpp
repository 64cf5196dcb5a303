#pragma once

#include <span>
#include <vector>

#include "image/region.hpp"

namespace framewire {

// Where a picture differs from the one before, as a GPU has found tile by tile. clear() keeps the memory.
class ChangeMap {
 public:
  void clear();
  // Adds the box around all that changed in one tile. Tiles must be added row by row.
  void add(Rect box, Rect tile);
  // Marks a region in which the pictures may differ although no box says so.
  void add_unknown(const Region& region) { unknown_ |= region; }

  // Returns a region that covers all that differs.
  Region damage() const;
  const Region& unknown() const { return unknown_; }
  // Appends the boxes that find_differences_roughly() would give for `within`, leaving out the unknown
  // region.
  void append_boxes(const Region& within, RectList& boxes) const;

  friend bool operator==(const ChangeMap&, const ChangeMap&) = default;

 private:
  std::vector<Rect> boxes_;
  Region unknown_;
};

}  // namespace framewire
