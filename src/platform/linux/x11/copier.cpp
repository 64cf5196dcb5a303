#include "platform/linux/x11/copier.hpp"

#include <array>
#include <span>
#include <utility>

#include "platform/linux/common/failure.hpp"

namespace framewire::x11 {
namespace {

// With so few rectangles a frame's requests leave in one write, so the server never waits for us while it is
// grabbed.
constexpr std::size_t kMaxStaleRects = 256;
// Sequence numbers wrap round, so only one that is less by no more than this counts as earlier.
constexpr std::uint32_t kMostRequestsInFlight = 1 << 15;

}  // namespace

Copier::Copier(const Display& display, xcb_drawable_t drawable, const Placement& placement)
    : display_(display),
      drawable_(drawable),
      placement_(placement),
      readback_(make_readback(display, placement)),
      pool_(placement.area.size(), [this](Size) { return readback_->allocate(); }),
      context_(display.new_id()) {
  xcb_connection_t* const c = display.get();
  const std::array<std::uint32_t, 2> values{XCB_SUBWINDOW_MODE_INCLUDE_INFERIORS, false};
  xcb_create_gc(c, context_, drawable, XCB_GC_SUBWINDOW_MODE | XCB_GC_GRAPHICS_EXPOSURES, values.data());
  if (!display.extensions().damage) return;
  damage_ = display.new_id();
  damaged_region_ = display.new_id();
  clip_region_ = display.new_id();
  xcb_damage_create(c, damage_, drawable, XCB_DAMAGE_REPORT_LEVEL_NON_EMPTY);
  xcb_xfixes_create_region(c, damaged_region_, 0, nullptr);
  xcb_xfixes_create_region(c, clip_region_, 0, nullptr);
}

Copier::~Copier() {
  xcb_connection_t* const c = display_.get();
  xcb_free_gc(c, context_);
  if (damage_ == XCB_NONE) return;
  xcb_damage_destroy(c, damage_);
  xcb_xfixes_destroy_region(c, damaged_region_);
  xcb_xfixes_destroy_region(c, clip_region_);
}

bool Copier::announces_damage(const Display& display, const xcb_generic_event_t& event) {
  const auto* report = event_as<xcb_damage_notify_event_t>(event, display.extensions().damage_event);
  return report && report->level == XCB_DAMAGE_REPORT_LEVEL_NON_EMPTY;
}

// An event carries the number of the last request that the server had begun by then.
bool Copier::has_taken(const xcb_generic_event_t& event) const {
  const auto* report = event_as<xcb_damage_notify_event_t>(event, display_.extensions().damage_event);
  return report && report->damage == damage_ && taken_at_sequence_ &&
         *taken_at_sequence_ - event.full_sequence - 1 < kMostRequestsInFlight;
}

void Copier::begin() {
  xcb_connection_t* const c = display_.get();
  const Rect area = placement_.area;
  buffer_ = pool_.acquire();
  const xcb_pixmap_t pixmap = readback_->pixmap_for(*buffer_);
  const auto copy = [&] {
    xcb_copy_area(c, drawable_, pixmap, context_, area.x, area.y, 0, 0, area.width, area.height);
  };

  if (damage_ == XCB_NONE) {
    copy();
    awaited_sequence_ = xcb_get_input_focus(c).sequence;
    return;
  }
  const std::shared_ptr<Buffer> previous = previous_.lock();
  if (previous && readback_->is_costly()) from_previous_ = buffer_->stale - previous->stale;
  // If anyone drew between taking the damage and copying, the frame would hold a part of their update.
  xcb_grab_server(c);
  clip_to_damage_and(buffer_->stale - from_previous_);
  copy();
  xcb_ungrab_server(c);
  awaited_sequence_ = xcb_xfixes_fetch_region(c, damaged_region_).sequence;
}

void Copier::clip_to_damage_and(const Region& stale) {
  xcb_connection_t* const c = display_.get();
  const Point origin = placement_.area.origin();
  SmallList<xcb_rectangle_t, kMaxStaleRects> rects;
  for (const Rect rect : stale.simplified(kMaxStaleRects)) {
    rects.push_back({static_cast<std::int16_t>(rect.x + origin.x),
                     static_cast<std::int16_t>(rect.y + origin.y), static_cast<std::uint16_t>(rect.width),
                     static_cast<std::uint16_t>(rect.height)});
  }
  taken_at_sequence_ = xcb_damage_subtract(c, damage_, XCB_NONE, damaged_region_).sequence;
  xcb_xfixes_set_region(c, clip_region_, rects.size(), rects.data());
  xcb_xfixes_union_region(c, clip_region_, damaged_region_, clip_region_);
  xcb_xfixes_set_gc_clip_region(c, context_, clip_region_, -origin.x, -origin.y);
}

Grab Copier::finish() {
  const Rect whole = rect_of(pool_.size());
  const RectList damaged = receive_damage();
  Region damage = std::exchange(first_, false) ? whole : Region::around(damaged, kMaxStaleRects) & whole;

  Region from_server = damage;
  from_server |= buffer_->stale - from_previous_;
  if (!from_previous_.empty()) {
    // `damage` is not what is subtracted here, since it can be larger than what the server has copied.
    copy_pixels(previous_.lock()->pixels, buffer_->pixels, from_previous_ - Region(damaged));
    from_previous_ = {};
  }
  readback_->fetch(from_server, *buffer_);
  pool_.add_damage(damage);
  buffer_->stale = {};
  previous_ = buffer_;
  const ImageView pixels = buffer_->pixels;
  return {.pixels = pixels, .buffer = std::move(buffer_), .damage = std::move(damage)};
}

RectList Copier::receive_damage() {
  RectList rects;
  if (damage_ == XCB_NONE) {
    display_.reply(xcb_get_input_focus_reply, xcb_get_input_focus_cookie_t{awaited_sequence_});
    rects.push_back(rect_of(pool_.size()));
    return rects;
  }
  const auto reply =
      display_.reply(xcb_xfixes_fetch_region_reply, xcb_xfixes_fetch_region_cookie_t{awaited_sequence_});
  if (!reply) throw lost("the X server does not tell what changed");
  for (const xcb_rectangle_t& rect : std::span(xcb_xfixes_fetch_region_rectangles(reply.get()),
                                               xcb_xfixes_fetch_region_rectangles_length(reply.get()))) {
    rects.push_back(translated({rect.x, rect.y, rect.width, rect.height}, -placement_.area.origin()));
  }
  return rects;
}

}  // namespace framewire::x11
