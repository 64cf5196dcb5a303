#include "app/window/painter.hpp"

#include <utility>
#include <vector>

#include "image/font.hpp"

namespace framewire::app {
namespace {

constexpr Pixel kBars = 0x000000;
constexpr Pixel kMessagePaper = 0x283048;
constexpr Pixel kMessageInk = 0xffffff;

// Breaks at spaces where it can.
std::vector<std::string_view> wrap(std::string_view text, std::size_t columns) {
  std::vector<std::string_view> lines;
  while (text.size() > columns) {
    const std::size_t space = text.rfind(' ', columns);
    const bool at_space = space != std::string_view::npos;
    lines.push_back(text.substr(0, at_space ? space : columns));
    text.remove_prefix(at_space ? space + 1 : columns);
  }
  lines.push_back(text);
  return lines;
}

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
  const Font font(std::max(2, window.size.width / 800));
  const Size cell = font.measure(" ");
  const int margin = cell.height;
  const int line_height = cell.height * 3 / 2;
  const int columns = std::clamp((window.size.width - 4 * margin) / cell.width, 8, 72);
  const std::vector<std::string_view> lines = wrap(message_, static_cast<std::size_t>(columns));

  Size text{0, (static_cast<int>(lines.size()) - 1) * line_height + cell.height};
  for (const std::string_view line : lines) text.width = std::max(text.width, font.measure(line).width);
  const Rect text_area = centred(text, window.bounds());
  const Rect box = intersection(inflated(text_area, margin), window.bounds());
  fill_pixels(window.crop(box), kMessagePaper);
  for (Point corner = text_area.origin(); const std::string_view line : lines) {
    font.draw(window, corner, line, kMessageInk);
    corner.y += line_height;
  }
  return box;
}

}  // namespace framewire::app
