#pragma once

#include <xcb/damage.h>

#include <optional>
#include <vector>

#include "image/region.hpp"
#include "platform/linux/x11/display.hpp"

namespace framewire::x11 {

// Gives a window a pixmap of its own, which no other window covers and no screen edge cuts off, and follows
// which pixels in it are really the window's.
//
// The server fills that pixmap from the screen, at the start and after each resize. And the screen may show
// other programs' pixels even inside the window, where the window has no background and has not been painted.
// So only what is painted from the start on counts, and the program is asked to paint it all. Damage tells
// where it has, but the server also reports damage of its own, with no painting. Without DAMAGE, the pixmap
// is blackened first instead. Regions count from the corner of the window's inside.
class OwnPixels {
 public:
  // The caller must ask for the structure events of the window and of the root's children, and must destroy
  // this object when the window is unmapped.
  OwnPixels(const Display& display, xcb_window_t window);
  OwnPixels(const OwnPixels&) = delete;
  OwnPixels& operator=(const OwnPixels&) = delete;
  ~OwnPixels();

  bool window_exists() const { return window_exists_; }
  // Whether all of the window has been painted.
  bool is_complete() const;
  void handle(const xcb_generic_event_t& event);

  // Call this before copying the pixels. Once the events up to the copy are handled, in_copy() tells which of
  // the copied pixels are the window's.
  void begin_copy();
  const Region& in_copy() const { return in_copy_; }
  bool changed_since_copy() const { return changed_; }

 private:
  // After windows have moved, gone or changed size, the server reports what has come into view, and then the
  // old pixels that it has carried over. Those reports come before any Expose, and before our next request.
  struct Rearrangement {
    unsigned int sequence = 0;
    bool first_report_due = true;
    std::optional<Rect> carried_over;
    Region painted_before;  // if the window was resized
  };

  struct SequenceRange {
    unsigned int first = 0;
    unsigned int last = 0;
  };

  void add(const xcb_damage_notify_event_t& report, unsigned int sequence);
  bool is_servers_own(const xcb_damage_notify_event_t& report, unsigned int sequence);
  void expect_servers_reports(unsigned int sequence);
  void reconfigure(const xcb_configure_notify_event_t& event);
  void reshape(unsigned int sequence);
  void read_shape();
  // Reports of damage do not count if they came between the request `doubtful_since` and the repainting.
  void repaint(std::optional<unsigned int> doubtful_since);
  void ask_to_paint(const Region& region) const;

  const Display& display_;
  xcb_window_t window_;
  bool window_exists_ = false;
  xcb_damage_damage_t damage_ = XCB_NONE;
  unsigned int start_sequence_ = 0;
  bool started_ = false;  // an event since that request has been handled

  Rect place_;  // in its parent
  int border_px_ = 0;
  bool keeps_pixels_on_resize_ = false;
  bool has_inner_windows_ = false;
  bool has_inner_borders_ = false;
  std::optional<Region> shape_;
  unsigned int shape_sequence_ = 0;  // of the request that read it, which can be ahead of the events
  std::optional<Region> old_shape_;  // before the changes that those tell of

  Region painted_;
  std::vector<SequenceRange> ignored_;  // whose reports are no painting, and have yet to come
  std::optional<Rearrangement> rearrangement_;
  Region doubtful_;  // reported since the last copy, but not believed
  Region in_copy_;
  bool changed_ = true;
};

}  // namespace framewire::x11
