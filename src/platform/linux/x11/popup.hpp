#pragma once

#include <optional>

#include "platform/linux/x11/copier.hpp"
#include "platform/linux/x11/own_pixels.hpp"
#include "platform/linux/x11/window_tree.hpp"

namespace framewire::x11 {

// The picture of one menu or tooltip, for as long as it keeps its place and its size.
class Popup {
 public:
  Popup(const Display& display, const StackedWindow& window);
  Popup(const Popup&) = delete;
  Popup& operator=(const Popup&) = delete;
  ~Popup();

  const StackedWindow& window() const { return window_; }
  void handle(const xcb_generic_event_t& event) { own_pixels_.handle(event); }
  bool changed_since_copy() const { return copier_ && own_pixels_.changed_since_copy(); }

  // Takes the popup's newest pixels, and returns where on the screen they changed.
  Region copy();
  // Paints the popup over a picture whose corner is at `corner` on the screen, and returns where in the
  // picture it painted.
  Region paint(MutableImageView picture, Point corner) const;

 private:
  const Display& display_;
  StackedWindow window_;
  OwnPixels own_pixels_;
  xcb_pixmap_t pixmap_;
  std::optional<Copier> copier_;  // none if the window has gone already
  std::shared_ptr<Buffer> pixels_;
};

}  // namespace framewire::x11
