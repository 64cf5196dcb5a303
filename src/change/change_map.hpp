#pragma once

#include <span>
#include <vector>

#include "image/region.hpp"

namespace framewire {

// Where a picture differs from the one before, as a GPU has found it tile by tile. It keeps its memory.
class ChangeMap {
 public:
  void clear();
  // The box around all that changed in one tile. Tiles come row by row.
  void add(Rect box, Rect tile);
  // Here the pictures may differ although no box says so.
  void add_unknown(const Region& region) { unknown_ |= region; }

  // Covers all that differs.
  Region damage() const;
  const Region& unknown() const { return unknown_; }
  // Appends what find_differences_roughly() would give for `within`, but for what is unknown.
  void append_boxes(const Region& within, RectList& boxes) const;

  friend bool operator==(const ChangeMap&, const ChangeMap&) = default;

 private:
  std::vector<Rect> boxes_;
  Region unknown_;
};

}  // namespace framewire
