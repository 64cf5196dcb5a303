#include "image/notice.hpp"

#include <algorithm>
#include <vector>

#include "image/font.hpp"

namespace framewire {
namespace {

constexpr Pixel kNoticePaper = 0x283048;
constexpr Pixel kNoticeInk = 0xffffff;

// Breaks the text into lines, at spaces where possible.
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

Rect paint_notice(MutableImageView picture, std::string_view text, int dot_px) {
  const Font font(dot_px);
  const Size cell = font.measure(" ");
  const int margin = cell.height;
  const int line_height = cell.height * 3 / 2;
  const int columns = std::clamp((picture.size.width - 4 * margin) / cell.width, 8, 72);
  const std::vector<std::string_view> lines = wrap(text, static_cast<std::size_t>(columns));

  Size block{0, (static_cast<int>(lines.size()) - 1) * line_height + cell.height};
  for (const std::string_view line : lines) block.width = std::max(block.width, font.measure(line).width);
  const Rect text_area = centred(block, picture.bounds());
  const Rect box = intersection(inflated(text_area, margin), picture.bounds());
  fill_pixels(picture.crop(box), kNoticePaper);
  for (Point corner = text_area.origin(); const std::string_view line : lines) {
    font.draw(picture, corner, line, kNoticeInk);
    corner.y += line_height;
  }
  return box;
}

}  // namespace framewire
