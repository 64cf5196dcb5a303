#include "platform/linux/x11/pointer.hpp"

#include <xcb/xinput.h>

#include <algorithm>
#include <span>
#include <utility>

#include "image/cursor.hpp"

namespace framewire::x11 {
namespace {

// A program that warps the pointer causes no raw motion, and the window under it may swallow the ordinary
// event. A warp to another X screen causes no event at all.
constexpr Duration kWarpPollInterval = 500ms;
// Without events for the pointer's motion, its place is asked for about 60 times a second.
constexpr Duration kPollIntervalWithoutEvents = 16ms;

void select_raw_motion(const Display& display) {
  const struct {
    xcb_input_event_mask_t head{XCB_INPUT_DEVICE_ALL_MASTER, 1};
    std::uint32_t events = XCB_INPUT_XI_EVENT_MASK_RAW_MOTION;
  } mask;
  xcb_input_xi_select_events(display.get(), display.root(), 1, &mask.head);
}

}  // namespace

Pointer::Pointer(const Display& display) : display_(display) {
  xcb_xfixes_select_cursor_input(display.get(), display.root(), XCB_XFIXES_CURSOR_NOTIFY_MASK_DISPLAY_CURSOR);
  display.add_events(display.root(), XCB_EVENT_MASK_POINTER_MOTION | XCB_EVENT_MASK_LEAVE_WINDOW);
  if (display.extensions().raw_motion) select_raw_motion(display);
}

void Pointer::handle(const xcb_generic_event_t& event) {
  const int type = type_of(event);
  const bool reshaped = type == display_.extensions().cursor_event;
  shape_changed_ |= reshaped;
  // Raw motion is the only generic event that we ask for.
  if (reshaped || type == XCB_GE_GENERIC || type == XCB_MOTION_NOTIFY || type == XCB_LEAVE_NOTIFY) ask_soon();
}

void Pointer::ask(TimePoint now) {
  if (now < due_) return;
  if (std::exchange(shape_changed_, false)) shape_asked_ = xcb_xfixes_get_cursor_image(display_.get());
  position_asked_ = xcb_query_pointer(display_.get(), display_.root());
}

void Pointer::collect(TimePoint now) {
  if (const auto cookie = std::exchange(shape_asked_, std::nullopt)) collect_shape(*cookie);
  if (const auto cookie = std::exchange(position_asked_, std::nullopt)) collect_position(*cookie, now);
}

void Pointer::collect_shape(xcb_xfixes_get_cursor_image_cookie_t cookie) {
  shape_ = nullptr;
  const auto image = display_.reply(xcb_xfixes_get_cursor_image_reply, cookie);
  // The server refuses a cursor whose maker has left, as `xsetroot -cursor_name` does.
  if (!image) {
    shape_ = stock_arrow();
    return;
  }
  const std::span pixels(xcb_xfixes_get_cursor_image_cursor_image(image.get()),
                         std::size_t{image->width} * image->height);
  // Programs hide the cursor by making it transparent.
  if (std::ranges::all_of(pixels, [](std::uint32_t pixel) { return pixel == 0; })) return;
  shape_ = std::make_shared<CursorShape>(CursorShape{.size = {image->width, image->height},
                                                     .hotspot = {image->xhot, image->yhot},
                                                     .pixels = {pixels.begin(), pixels.end()}});
}

void Pointer::collect_position(xcb_query_pointer_cookie_t cookie, TimePoint now) {
  const auto reply = display_.reply(xcb_query_pointer_reply, cookie);
  position_.reset();
  if (reply && reply->same_screen) position_ = Point{reply->root_x, reply->root_y};
  over_ = position_ ? reply->child : XCB_NONE;

  const Duration interval = display_.extensions().raw_motion ? kWarpPollInterval : kPollIntervalWithoutEvents;
  due_ = shape_ ? now + interval : kNever;
}

Cursor Pointer::cursor(const Target& target, Rect area) const {
  if (!shape_ || !position_) return {};
  const std::optional<Point> tip = target.pointer_position(*position_, over_);
  if (!tip) return {};
  const Point corner = *tip - shape_->hotspot;
  if (intersection(rect_at(corner, shape_->size), area).empty()) return {};
  return {.shape = shape_, .position = corner - area.origin()};
}

}  // namespace framewire::x11
