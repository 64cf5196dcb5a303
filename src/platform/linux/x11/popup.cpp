#include "platform/linux/x11/popup.hpp"

#include <xcb/composite.h>

#include "image/cursor.hpp"

namespace framewire::x11 {
namespace {

constexpr int kDepthWithAlpha = 32;

Rect inside_of(const StackedWindow& window) { return inflated(window.area, -window.border_px); }

}  // namespace

Popup::Popup(const Display& display, const StackedWindow& window)
    : display_(display), window_(window), own_pixels_(display, window.id), pixmap_(display.new_id()) {
  xcb_connection_t* const c = display.get();
  // Unlike the window, the window's pixmap holds the border too, and stays valid when the window goes.
  if (!display.succeeded(xcb_composite_name_window_pixmap_checked(c, window.id, pixmap_))) return;
  copier_.emplace(display, pixmap_,
                  Placement{.area = rect_of(window.area.size()),
                            .depth = window.depth,
                            .format = display.format_of(window.visual),
                            .on_gpu = display.extensions().gpu});
}

Popup::~Popup() {
  if (!copier_) return;
  copier_.reset();
  xcb_free_pixmap(display_.get(), pixmap_);
}

Region Popup::copy() {
  if (!copier_) return {};
  pixels_.reset();  // So that the same buffer is used again.
  own_pixels_.begin_copy();
  copier_->begin();
  Grab grab = copier_->finish();
  pixels_ = std::move(grab.buffer);
  return grab.damage.translated(window_.area.origin());
}

Region Popup::paint(MutableImageView picture, Point corner) const {
  if (!pixels_) return {};
  const Rect place = translated(window_.area, -corner);
  Region covered = own_pixels_.in_copy().translated(inside_of(window_).origin() - corner) &
                   intersection(place, picture.bounds());
  for (const Rect rect : covered) {
    const ImageView part = pixels_->pixels.crop(translated(rect, -place.origin()));
    if (window_.depth == kDepthWithAlpha) {
      blend_pixels(part, picture.crop(rect));
    } else {
      copy_pixels(part, picture.crop(rect));
    }
  }
  return covered;
}

}  // namespace framewire::x11
