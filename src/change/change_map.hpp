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

  friend bool operator==(const ChangeMap&, const ChangeMap&) = default;

 private:
  std::vector<Rect> boxes_;
  Region unknown_;
};

}  // namespace framewire
