#pragma once

#include <cstdint>
#include <optional>

#include "image/image.hpp"

namespace framewire {

// Tells the blinking of a text caret from all other changes of a screen. It must see every change, in order.
//
// A change counts as a blink if it is small and undoes the change before. The first blink has nothing to
// undo, so a change also counts if it has a caret's shape, unless the change before had that shape too and
// was elsewhere.
class CaretFilter {
 public:
  // The two pictures have the same size, and `dirty` covers all that differs. Returns false for a blink, and
  // if no pixel differs.
  bool is_real_change(ImageView before, ImageView after, const Region& dirty);

 private:
  struct SmallChange {
    Rect box;
    std::uint64_t hash_before = 0;
    bool has_caret_shape = false;
  };

  std::optional<SmallChange> last_;
};

}  // namespace framewire
