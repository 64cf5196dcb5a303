#include "platform/linux/x11/own_pixels.hpp"

#include <xcb/composite.h>
#include <xcb/shape.h>

#include <algorithm>
#include <span>
#include <utility>

#include "platform/linux/x11/repaint.hpp"

namespace framewire::x11 {
namespace {

// This bit is set in a report's level if more rectangles of the same drawing follow.
constexpr int kMoreReportsFollow = 0x80;
// This rectangle holds any window.
constexpr Rect kEverywhere = inflated({}, 1 << 16);

Rect rect_from(const xcb_rectangle_t& rect) { return {rect.x, rect.y, rect.width, rect.height}; }

// Sequence numbers wrap round.
bool is_before(unsigned int sequence, unsigned int other) {
  return static_cast<std::int32_t>(sequence - other) < 0;
}

// Only the server's own events count. An event that a program sends, as window managers do, has another type.
bool rearranges_windows(const xcb_generic_event_t& event) {
  return event.response_type == XCB_CONFIGURE_NOTIFY || event.response_type == XCB_UNMAP_NOTIFY ||
         event.response_type == XCB_CIRCULATE_NOTIFY;
}

}  // namespace

OwnPixels::OwnPixels(const Display& display, xcb_window_t window) : display_(display), window_(window) {
  xcb_connection_t* const c = display.get();
  display.add_events(window, XCB_EVENT_MASK_EXPOSURE);
  if (display.extensions().shape) display.ignore_failure(xcb_shape_select_input_checked(c, window, true));

  const auto state_asked = xcb_get_window_attributes(c, window);
  const auto redirected = xcb_composite_redirect_window_checked(c, window, XCB_COMPOSITE_REDIRECT_AUTOMATIC);
  if (display.extensions().damage) {
    damage_ = display.new_id();
    display.ignore_failure(
        xcb_damage_create_checked(c, damage_, window, XCB_DAMAGE_REPORT_LEVEL_RAW_RECTANGLES));
  }
  // The server has just reported the whole window as damaged, so events count only from here on.
  const auto geometry_asked = xcb_get_geometry(c, window);
  start_sequence_ = geometry_asked.sequence;

  const auto state = display.reply(xcb_get_window_attributes_reply, state_asked);
  const auto geometry = display.reply(xcb_get_geometry_reply, geometry_asked);
  if (!display.succeeded(redirected) || !state || !geometry) return;
  window_exists_ = true;
  place_ = {geometry->x, geometry->y, geometry->width, geometry->height};
  border_px_ = geometry->border_width;
  keeps_pixels_on_resize_ = state->bit_gravity != XCB_GRAVITY_BIT_FORGET;
  if (display.extensions().shape) read_shape();
  repaint(start_sequence_);
}

OwnPixels::~OwnPixels() {
  xcb_connection_t* const c = display_.get();
  if (damage_ != XCB_NONE) display_.ignore_failure(xcb_damage_destroy_checked(c, damage_));
  display_.ignore_failure(
      xcb_composite_unredirect_window_checked(c, window_, XCB_COMPOSITE_REDIRECT_AUTOMATIC));
}

bool OwnPixels::is_complete() const {
  const Region whole = rect_of(place_.size());
  return ((shape_ ? whole & *shape_ : whole) - painted_).empty();
}

void OwnPixels::handle(const xcb_generic_event_t& event) {
  if (!started_ && is_before(event.full_sequence, start_sequence_)) return;
  started_ = true;

  const Extensions& extensions = display_.extensions();
  if (const auto* report = event_as<xcb_damage_notify_event_t>(event, extensions.damage_event)) {
    if (report->damage == damage_) add(*report, event.full_sequence);
  } else if (const auto* exposed = event_as<xcb_expose_event_t>(event, XCB_EXPOSE)) {
    if (exposed->window == window_) rearrangement_.reset();
  } else if (const auto* shaped = event_as<xcb_shape_notify_event_t>(event, extensions.shape_event)) {
    if (shaped->affected_window == window_ && shaped->shape_kind == XCB_SHAPE_SK_BOUNDING)
      reshape(event.full_sequence);
  } else if (rearranges_windows(event)) {
    expect_servers_reports(event.full_sequence);
    const auto* configured = event_as<xcb_configure_notify_event_t>(event, XCB_CONFIGURE_NOTIFY);
    if (configured && configured->window == window_) reconfigure(*configured);
  }
}

void OwnPixels::begin_copy() {
  if (!std::exchange(changed_, false)) return;
  in_copy_ = shape_ ? painted_ & *shape_ : painted_;
  // A doubtful report may have been of the program's own painting after all.
  ask_to_paint(std::exchange(doubtful_, {}) - painted_);
}

void OwnPixels::repaint(std::optional<unsigned int> doubtful_since) {
  const Repaint repaint(display_, window_);
  has_inner_windows_ = repaint.has_inner_windows();
  has_inner_borders_ = !repaint.borders().empty();
  changed_ = true;
  if (damage_ == XCB_NONE) {
    repaint.start_from_black();
    painted_ = kEverywhere;
    return;
  }
  const Repaint::Sequences sequences = repaint.start_keeping_pixels();
  if (doubtful_since) ignored_.push_back({*doubtful_since, sequences.first});
  ignored_.push_back({sequences.put_back, sequences.put_back});
  const Rect inside = rect_of(place_.size());
  painted_ |= (Region(inflated(inside, border_px_)) - inside) | repaint.borders();
}

void OwnPixels::ask_to_paint(const Region& region) const {
  for (const Rect rect : region) {
    display_.ignore_failure(
        xcb_clear_area_checked(display_.get(), true, window_, rect.x, rect.y, rect.width, rect.height));
  }
}

void OwnPixels::add(const xcb_damage_notify_event_t& report, unsigned int sequence) {
  const Rect rect = rect_from(report.area);
  const bool servers_own = is_servers_own(report, sequence);
  std::erase_if(ignored_, [&](SequenceRange range) { return is_before(range.last, sequence); });
  if (painted_.covers(rect)) return;
  // Only the server paints the border, and it reports the rectangle around the border.
  if (!contains(rect_of(place_.size()), rect)) return;
  if (servers_own) {
    painted_ |= rearrangement_->painted_before & rect;
    doubtful_ |= rect;
  } else if (std::ranges::all_of(ignored_,
                                 [&](SequenceRange range) { return is_before(sequence, range.first); })) {
    painted_ |= rect;
  }
  changed_ = true;
}

bool OwnPixels::is_servers_own(const xcb_damage_notify_event_t& report, unsigned int sequence) {
  if (!rearrangement_ || rearrangement_->sequence != sequence) return false;
  const bool is_first = rearrangement_->first_report_due;
  if ((report.level & kMoreReportsFollow) == 0) rearrangement_->first_report_due = false;
  if (rearrangement_->carried_over != rect_from(report.area)) return is_first;
  rearrangement_->carried_over.reset();
  return true;
}

void OwnPixels::expect_servers_reports(unsigned int sequence) {
  if (!rearrangement_ || rearrangement_->sequence != sequence)
    rearrangement_ = Rearrangement{.sequence = sequence};
  rearrangement_->first_report_due = true;
  // The requests for a frame end the wait for the server's own reports.
  changed_ |= !painted_.covers(rect_of(place_.size()));
}

void OwnPixels::reconfigure(const xcb_configure_notify_event_t& event) {
  const Rect place{event.x, event.y, event.width, event.height};
  const bool resized = place.size() != place_.size() || event.border_width != border_px_;
  if (resized ? keeps_pixels_on_resize_ : place != place_) {
    rearrangement_->carried_over = intersection(rect_of(place.size()), rect_of(place_.size()));
  }
  // The server also reports the inner windows that it carries over, and those whose border it paints.
  const bool has_false_reports = has_inner_borders_ || (has_inner_windows_ && !is_complete());
  if (resized) {
    rearrangement_->painted_before = painted_ & rect_of(place_.size());
    painted_ = {};
    in_copy_ = {};
    changed_ = true;
  }
  place_ = place;
  border_px_ = event.border_width;
  if (resized && (has_false_reports || damage_ == XCB_NONE)) repaint(rearrangement_->sequence);
}

// Before the server tells of a new shape, it has reported what the shape adds as damage, painted or not.
void OwnPixels::reshape(unsigned int sequence) {
  const bool is_read_already = is_before(sequence, shape_sequence_);
  if (!is_read_already) old_shape_ = shape_;
  if (old_shape_) painted_ &= *old_shape_;
  read_shape();
  repaint(std::nullopt);
}

void OwnPixels::read_shape() {
  xcb_connection_t* const c = display_.get();
  shape_.reset();
  changed_ = true;
  const auto extents_asked = xcb_shape_query_extents(c, window_);
  const auto shape_asked = xcb_shape_get_rectangles(c, window_, XCB_SHAPE_SK_BOUNDING);
  shape_sequence_ = shape_asked.sequence;
  const auto extents = display_.reply(xcb_shape_query_extents_reply, extents_asked);
  const auto shape = display_.reply(xcb_shape_get_rectangles_reply, shape_asked);
  if (!extents || !extents->bounding_shaped || !shape) return;
  RectList rects;
  for (const xcb_rectangle_t& rect :
       std::span(xcb_shape_get_rectangles_rectangles(shape.get()), shape->rectangles_len)) {
    rects.push_back(rect_from(rect));
  }
  shape_.emplace(rects);
}

}  // namespace framewire::x11
