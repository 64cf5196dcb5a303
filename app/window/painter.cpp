#include "app/window/painter.hpp"

#include <algorithm>
#include <utility>

#include "image/notice.hpp"

namespace framewire::app {
namespace {

constexpr Pixel kBars = 0x000000;

}  // namespace

void Painter::set_message(std::string_view message) {
  if (message == message_) return;
  invalidate();
  message_ = message;
}

Region Painter::paint(ImageView picture, const Region& damage, const Viewport& viewport,
                      MutableImageView window) {
  const auto& [source, place] = viewport;
  const ImageView shown = picture.crop(source);
  if (is_laid_out(viewport, window.size)) {
    const Region shown_damage = (damage & source).translated(-source.origin());
    Region changed = paint_picture(shown, shown_damage, window.crop(place)).translated(place.origin());
    if (!message_.empty() && changed.touches(message_area_)) paint_message(window);
    return changed;
  }

  valid_ = true;
  viewport_ = viewport;
  window_size_ = window.size;
  scaler_.reset();
  if (!place.empty() && place.size() != shown.size) scaler_.emplace(shown.size, place.size());
  for (const Rect bar : Region(window.bounds()) - place) fill_pixels(window.crop(bar), kBars);
  paint_picture(shown, shown.bounds(), window.crop(place));
  if (!message_.empty()) message_area_ = paint_message(window);
  return window.bounds();
}

bool Painter::would_only_copy(const Viewport& viewport, Size window) const {
  return is_laid_out(viewport, window) && !scaler_ && message_.empty();
}

bool Painter::is_laid_out(const Viewport& viewport, Size window) const {
  return valid_ && viewport == viewport_ && window == window_size_;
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
