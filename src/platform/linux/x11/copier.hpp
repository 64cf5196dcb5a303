#pragma once

#include <xcb/damage.h>
#include <xcb/xfixes.h>

#include <memory>
#include <optional>
#include <string_view>

#include "capture/source.hpp"
#include "platform/linux/x11/readback.hpp"

namespace framewire::x11 {

// Copies what changed in one placement of a window or pixmap into pool buffers. Without DAMAGE, everything
// changes.
class Copier {
 public:
  Copier(const Display& display, xcb_drawable_t drawable, const Placement& placement);
  Copier(const Copier&) = delete;
  Copier& operator=(const Copier&) = delete;
  ~Copier();

  // Whether the event says that some copier has something new to copy.
  static bool announces_damage(const Display& display, const xcb_generic_event_t& event);
  // Whether the event tells of damage that this copier has taken since.
  bool has_taken(const xcb_generic_event_t& event) const;

  const Placement& placement() const { return placement_; }
  std::string_view method() const { return readback_->name(); }

  // Queues the requests for one frame. Whatever the caller queues next shares their round trip.
  void begin();
  // Waits for the frame that begin() asked for. The first frame is damaged all over, and a later one may have
  // no damage.
  Grab finish();

 private:
  void clip_to_damage_and(const Region& stale);
  RectList receive_damage();

  const Display& display_;
  xcb_drawable_t drawable_;
  Placement placement_;
  std::unique_ptr<Readback> readback_;
  BufferPool pool_;

  xcb_gcontext_t context_;
  xcb_damage_damage_t damage_ = XCB_NONE;
  xcb_xfixes_region_t damaged_region_ = XCB_NONE;
  xcb_xfixes_region_t clip_region_ = XCB_NONE;
  bool first_ = true;
  std::optional<std::uint32_t> taken_at_sequence_;  // of the request that last took the damage

  std::shared_ptr<Buffer> buffer_;
  std::weak_ptr<Buffer> previous_;
  Region from_previous_;  // the stale pixels that the server is not asked for
  unsigned int awaited_sequence_ = 0;
};

}  // namespace framewire::x11
