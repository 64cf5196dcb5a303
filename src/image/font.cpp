#include "image/font.hpp"

#include <algorithm>
#include <cassert>
#include <cmath>

namespace framewire {
namespace {

constexpr Size kDots{6, 9};
constexpr int kGlyphs = 95;
constexpr int kGlyphsAcross = 16;

// ASCII from the space to the tilde.
constexpr std::string_view kSheet =
    "        #    # #   # #    #   ##     ##     #      #   #                                      # "
    "        #    # #   # #   #### ##  # #  #    #     #     #     #     #                         # "
    "        #    # #  ##### # #      #  # #     #    #       #  # # #   #                        #  "
    "        #          # #   ###    #    #           #       #   ###  #####        ###          #   "
    "        #         #####   # #  #    # # #        #       #  # # #   #                      #    "
    "                   # #  ####  #  ## #  #          #     #     #     #     #               #     "
    "        #          # #    #      ##  ## #          #   #                  #           #   #     "
    "                                                                         #                      "
    "                                                                                                "
    " ###    #    ###   ###     #  #####   ##  #####  ###   ###                  #       #      ###  "
    "#   #  ##   #   # #   #   ##  #      #        # #   # #   #                #         #    #   # "
    "#   #   #       #     #  # #  ####  #        #  #   # #   #   #     #     #   #####   #       # "
    "# # #   #      #    ##  #  #      # ####    #    ###   ####              #             #     #  "
    "#   #   #     #       # #####     # #   #  #    #   #     #               #   #####   #     #   "
    "#   #   #    #    #   #    #  #   # #   #  #    #   #    #    #     #      #         #          "
    " ###   ###  #####  ###     #   ###   ###   #     ###   ##           #       #       #       #   "
    "                                                                   #                            "
    "                                                                                                "
    " ###   ###  ####   ###  ####  ##### #####  ###  #   #  ###      # #   # #     #   # #   #  ###  "
    "#   # #   # #   # #   # #   # #     #     #   # #   #   #       # #  #  #     ## ## #   # #   # "
    "# ### #   # #   # #     #   # #     #     #     #   #   #       # # #   #     # # # ##  # #   # "
    "# # # ##### ####  #     #   # ####  ####  #  ## #####   #       # ##    #     # # # # # # #   # "
    "# ### #   # #   # #     #   # #     #     #   # #   #   #       # # #   #     #   # #  ## #   # "
    "#     #   # #   # #   # #   # #     #     #   # #   #   #   #   # #  #  #     #   # #   # #   # "
    " ###  #   # ####   ###  ####  ##### #      ###  #   #  ###   ###  #   # ##### #   # #   #  ###  "
    "                                                                                                "
    "                                                                                                "
    "####   ###  ####   ###  ##### #   # #   # #   # #   # #   # #####  ###  #      ###    #         "
    "#   # #   # #   # #   #   #   #   # #   # #   # #   # #   #     #  #    #        #   # #        "
    "#   # #   # #   # #       #   #   # #   # #   #  # #   # #     #   #     #       #  #   #       "
    "####  #   # ####   ###    #   #   # #   # # # #   #     #     #    #      #      #              "
    "#     # # # # #       #   #   #   # #   # # # #  # #    #    #     #       #     #              "
    "#     #  #  #  #  #   #   #   #   #  # #  # # # #   #   #   #      #        #    #              "
    "#      ## # #   #  ###    #    ###    #    # #  #   #   #   #####  ###      #  ###              "
    "                                                                                          ##### "
    "                                                                                                "
    " #          #               #         ###       #       #      #  #      ##                     "
    "  #         #               #        #          #                 #       #                     "
    "       ###  ####   ####  ####  ###  ####   #### ####   ##     ##  #  #    #   ####  ####   ###  "
    "          # #   # #     #   # #   #  #    #   # #   #   #      #  # #     #   # # # #   # #   # "
    "       #### #   # #     #   # #####  #    #   # #   #   #      #  ###     #   # # # #   # #   # "
    "      #   # #   # #     #   # #      #    #   # #   #   #      #  #  #    #   # # # #   # #   # "
    "       #### ####   ####  ####  ###   #     #### #   #  ###     #  #   #    ## # # # #   #  ###  "
    "                                              #                #                                "
    "                                           ###               ##                                 "
    "                         #                                           ##   #   ##                "
    "                         #                                          #     #     #               "
    "####   #### # ###  #### ####  #   # #   # #   # #   # #   # #####   #     #     #    #          "
    "#   # #   # ##    #      #    #   # #   # #   #  # #  #   #    #   #      #      #  # # #       "
    "#   # #   # #      ###   #    #   # #   # # # #   #   #   #   #     #     #     #      #        "
    "#   # #   # #         #  #    #   #  # #  # # #  # #  #   #  #      #     #     #               "
    "####   #### #     ####    ###  ####   #    # #  #   #  #### #####    ##   #   ##                "
    "#         #                                               #               #                     "
    "#         #                                            ###                                      ";

bool has_dot(int glyph, Point dot) {
  if (!contains(rect_of(kDots), rect_at(dot, {1, 1}))) return false;
  const int row = glyph / kGlyphsAcross * kDots.height + dot.y;
  const int column = glyph % kGlyphsAcross * kDots.width + dot.x;
  return kSheet[static_cast<std::size_t>(row * kGlyphsAcross * kDots.width + column)] == '#';
}

// Draws a line with round ends from the centre of `dot` to that of the dot at `dot + step`.
void stroke(std::uint8_t* cell, int dot_px, Point dot, Point step) {
  const Rect near = inflated({dot.x * dot_px, dot.y * dot_px, dot_px, dot_px}, dot_px);
  const Rect area = intersection(near, {0, 0, kDots.width * dot_px, kDots.height * dot_px});
  const int length_squared = std::max(1, step.x * step.x + step.y * step.y);
  for (int y = area.y; y < area.bottom(); ++y) {
    for (int x = area.x; x < area.right(); ++x) {
      const double dx = (x + 0.5) / dot_px - (dot.x + 0.5);
      const double dy = (y + 0.5) / dot_px - (dot.y + 0.5);
      const double along = std::clamp((dx * step.x + dy * step.y) / length_squared, 0.0, 1.0);
      const double inside_px = (0.5 - std::hypot(dx - along * step.x, dy - along * step.y)) * dot_px;
      std::uint8_t& coverage = cell[y * kDots.width * dot_px + x];
      coverage = std::max(coverage, static_cast<std::uint8_t>(255 * std::clamp(inside_px + 0.5, 0.0, 1.0)));
    }
  }
}

// Joins neighbouring dots. Diagonal neighbours are joined only where no dot in the corner joins them already.
void stroke_glyph(std::uint8_t* cell, int dot_px, int glyph) {
  for_each_point(rect_of(kDots), [&](Point dot) {
    if (!has_dot(glyph, dot)) return;
    for (const Point step : {Point{0, 0}, Point{1, 0}, Point{0, 1}, Point{1, 1}, Point{-1, 1}}) {
      const bool by_corner = step.x * step.y != 0 && (has_dot(glyph, dot + Point{step.x, 0}) ||
                                                      has_dot(glyph, dot + Point{0, step.y}));
      if (has_dot(glyph, dot + step) && !by_corner) stroke(cell, dot_px, dot, step);
    }
  });
}

bool starts_character(char byte) { return (byte & 0xc0) != 0x80; }

Pixel blend(Pixel under, Pixel over, Pixel coverage) {
  Pixel result = 0;
  for (const int shift : {0, 8, 16}) {
    result |= ((over >> shift & 0xff) * coverage + (under >> shift & 0xff) * (255 - coverage)) / 255 << shift;
  }
  return result;
}

}  // namespace

Font::Font(int dot_px)
    : cell_{kDots.width * dot_px, kDots.height * dot_px},
      coverage_(static_cast<std::size_t>(kGlyphs * area(cell_))) {
  assert(dot_px > 0);
  for (int glyph = 0; glyph < kGlyphs; ++glyph)
    stroke_glyph(coverage_.data() + glyph * area(cell_), dot_px, glyph);
}

Size Font::measure(std::string_view text) const {
  return {static_cast<int>(std::ranges::count_if(text, starts_character)) * cell_.width, cell_.height};
}

void Font::draw(MutableImageView picture, Point corner, std::string_view text, Pixel colour) const {
  for (const char byte : text) {
    if (!starts_character(byte)) continue;
    const int glyph = (byte >= ' ' && byte <= '~' ? byte : '?') - ' ';
    const std::uint8_t* cell = coverage_.data() + glyph * area(cell_);
    const Rect visible = intersection(rect_at(corner, cell_), picture.bounds());
    for (int y = visible.y; y < visible.bottom(); ++y) {
      for (int x = visible.x; x < visible.right(); ++x) {
        const Pixel coverage = cell[(y - corner.y) * cell_.width + x - corner.x];
        if (coverage != 0) picture.row(y)[x] = blend(picture.row(y)[x], colour, coverage);
      }
    }
    corner.x += cell_.width;
  }
}

}  // namespace framewire
