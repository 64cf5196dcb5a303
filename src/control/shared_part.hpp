#pragma once

#include <cstdint>

#include "image/region.hpp"

namespace framewire {

// What a viewer's input must stay within, where less than the whole desktop is shared.
struct SharedPart {
  std::uint64_t window = 0;   // none for an area
  Rect area;                  // of the desktop, if no window is shared
  bool shows_locker = false;  // the screen is locked, and the viewer may unlock it
};

// A top-level window, as far as it lies on the desktop.
struct WindowPlace {
  Rect area;
  Region uncovered;
  bool is_backdrop = false;  // the desktop's own window, which holds the icons of every monitor
};

// A window that reaches beyond the shared area still gets keys if the viewer sees what they do: if most of
// the window lies in the area, or if the area shows mostly that window.
inline bool counts_as_inside(const WindowPlace& window, Rect shared) {
  if (window.area.empty()) return false;
  if (window.is_backdrop) return contains(shared, window.area);
  return 2 * area(intersection(window.area, shared)) > area(window.area) ||
         2 * (window.uncovered & shared).area() > area(shared);
}

}  // namespace framewire
