#include "app/window/painter.hpp"

#include <algorithm>
#include <utility>

#include "image/notice.hpp"

namespace framewire::app {
namespace {

constexpr Pixel kBars = 0x000000;

}  // namespace

void Painter::set_message(std::string message) {
  if (message != message_) invalidate();
  message_ = std::move(message);
}

Region Painter::paint(ImageView picture, const Region& damage, MutableImageView window) {
  const Rect place = fit(picture.size, window.size);
  if (is_laid_out(picture.size, window.size)) {
    Region changed = paint_picture(picture, damage, window.crop(place)).translated(place.origin());
    if (!message_.empty() && changed.touches(message_area_)) paint_message(window);
    return changed;
  }

  valid_ = true;
  picture_size_ = picture.size;
  window_size_ = window.size;
  scaler_.reset();
  if (!place.empty() && place.size() != picture.size) scaler_.emplace(picture.size, place.size());
  for (const Rect bar : Region(window.bounds()) - place) fill_pixels(window.crop(bar), kBars);
  paint_picture(picture, picture.bounds(), window.crop(place));
  if (!message_.empty()) message_area_ = paint_message(window);
  return window.bounds();
}

std::optional<Point> Painter::plain_corner(Size picture, Size window) const {
  if (!is_laid_out(picture, window) || scaler_ || !message_.empty()) return std::nullopt;
  return fit(picture, window).origin();
}

bool Painter::is_laid_out(Size picture, Size window) const {
  return valid_ && picture == picture_size_ && window == window_size_;
}

Region Painter::paint_picture(ImageView picture, const Region& damage, MutableImageView place) {
  if (!scaler_) {
    copy_pixels(picture, place, damage);
    return damage;
  }
  Region scaled = scaled_outwards(damage, picture.size, place.size);
  scaler_->scale(picture, place, scaled);
  return scaled;
}

Rect Painter::paint_message(MutableImageView window) {
  return paint_notice(window, message_, std::max(2, window.size.width / 800));
}

}  // namespace framewire::app
