#include "platform/linux/x11/popups.hpp"

#include <algorithm>
#include <span>
#include <utility>

#include "platform/linux/x11/popup_owner.hpp"

namespace framewire::x11 {
namespace {

xcb_window_t id_of_popup(const std::unique_ptr<Popup>& popup) { return popup->window().id; }

}  // namespace

Popups::Popups(const Display& display, xcb_window_t window, xcb_window_t frame)
    : display_(display), window_(window), frame_(frame) {
  find();  // Now, so that those that are open have reported their pixels by the first frame.
}

void Popups::handle(const xcb_generic_event_t& event) {
  for (const auto& popup : shown_) popup->handle(event);
  if (const auto* mapped = event_as<xcb_map_notify_event_t>(event, XCB_MAP_NOTIFY)) {
    must_find_ |= mapped->override_redirect && display_.have_same_client(mapped->window, window_);
  } else if (const auto* unmapped = event_as<xcb_unmap_notify_event_t>(event, XCB_UNMAP_NOTIFY)) {
    on_change(unmapped->window, std::nullopt);
  } else if (const auto* moved = event_as<xcb_configure_notify_event_t>(event, XCB_CONFIGURE_NOTIFY)) {
    const int borders_px = 2 * moved->border_width;
    on_change(moved->window, Rect{moved->x, moved->y, moved->width + borders_px, moved->height + borders_px});
    must_find_ |= moved->override_redirect && display_.have_same_client(moved->window, window_);
  }
}

// Programs reuse a popup for other windows, so one that has moved is judged again.
void Popups::on_change(xcb_window_t window, std::optional<Rect> new_area) {
  const auto is_outdated = [&](const StackedWindow& each) {
    return each.id == window && each.area != new_area;
  };
  std::erase_if(refused_, is_outdated);
  const auto popup = std::ranges::find(shown_, window, id_of_popup);
  if (popup == shown_.end() || !is_outdated((*popup)->window())) return;
  damage_ |= (*popup)->window().area;
  shown_.erase(popup);
  must_find_ = true;
}

bool Popups::changed_since_copy() const {
  return must_find_ || std::ranges::any_of(shown_, &Popup::changed_since_copy);
}

bool Popups::includes(xcb_window_t window) const {
  return std::ranges::count(shown_, window, id_of_popup) > 0;
}

void Popups::find() {
  const std::vector<StackedWindow> stack = stacked_windows(display_);
  std::vector<std::unique_ptr<Popup>> known = std::exchange(shown_, {});
  std::vector<xcb_window_t> parts{frame_};

  const auto frame = std::ranges::find(stack, frame_, &StackedWindow::id);
  for (const StackedWindow& each : std::span(frame, stack.end())) {
    if (each.id == frame_) continue;
    const auto same = std::ranges::find(known, each.id, id_of_popup);
    const bool is_new = each.override_redirect && display_.have_same_client(each.id, window_) &&
                        std::ranges::count(refused_, each.id, &StackedWindow::id) == 0;
    if (same != known.end()) {
      shown_.push_back(std::move(*same));
      known.erase(same);
    } else if (is_new && is_valid(each.area.size()) && belongs_to(display_, each, window_, parts, stack)) {
      shown_.push_back(std::make_unique<Popup>(display_, each));
    } else {
      if (is_new) refused_.push_back(each);
      continue;
    }
    parts.push_back(each.id);
    damage_ |= each.area;  // Their order may have changed.
  }
}

void Popups::copy() {
  if (std::exchange(must_find_, false)) find();
  for (const auto& popup : shown_) damage_ |= popup->copy();
}

void Popups::paint(Grab& grab, Point corner) {
  if (shown_.empty() && covered_.empty()) return;
  Region covered;
  for (const auto& popup : shown_) covered |= popup->paint(grab.buffer->pixels, corner);
  grab.buffer->stale |= covered;

  grab.damage |= damage_.translated(-corner) & covered;
  if (covered != covered_ || corner != corner_) grab.damage |= (covered | covered_) & grab.pixels.bounds();
  damage_ = {};
  covered_ = std::move(covered);
  corner_ = corner;
}

}  // namespace framewire::x11
