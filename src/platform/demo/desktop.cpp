#include "platform/demo/desktop.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <string_view>
#include <utility>

#include "image/cursor.hpp"
#include "platform/demo/demo_sound.hpp"

namespace framewire {
namespace {

constexpr Pixel kPanel = 0x151a28;
constexpr Pixel kTitleBar = 0x283048;
constexpr Pixel kEdge = 0x4a557a;
constexpr Pixel kInk = 0xdde3f4;
constexpr Pixel kDimInk = 0x8390b5;
constexpr Pixel kGreen = 0x7fe0a8;
constexpr Pixel kAmber = 0xffc977;

constexpr int kTitleHeight = 34;
constexpr int kLineHeight = 26;
constexpr int kScrollPxPerTick = 1;
constexpr Rect kTopBar{0, 0, DemoDesktop::kSize.width, 40};
constexpr Rect kTextWindow{48, 84, 660, 588};
constexpr Rect kTextArea = rect_between(kTextWindow.x + 20, kTextWindow.y + kTitleHeight + 1,
                                        kTextWindow.right() - 20, kTextWindow.bottom() - 1);
constexpr Rect kClockWindow{756, 84, 476, 150};
constexpr Rect kClockArea{kClockWindow.x + 33, kClockWindow.y + 72, 410, 50};
constexpr Rect kLamp{376, 3, 34, 34};  // in the clock's area
constexpr Size kMovingWindow{340, 240};

// A line's first character picks its colour.
constexpr auto kLines = std::to_array<std::string_view>({
    "$ framewire serve",
    "# Five rules",
    "",
    "1. Cost follows change.",
    "   A still screen costs nothing, and nothing",
    "   is captured while nobody watches.",
    "2. Never spin.",
    "   Every wait sleeps on an event or a timer.",
    "3. The newest frame wins.",
    "   There are no queues, and no change is lost.",
    "4. Capture does not give up.",
    "   A failure leads to a retry or a fallback.",
    "5. The viewer ends exact.",
    "   Once still, every pixel is bit for bit.",
    "",
    "$ framewire view studio --fullscreen",
    "# This text scrolls, so it is sent as a move",
    "# and one new row of pixels.",
    "",
    "$ framewire record --scale 0.5 talk.mp4",
    "$ framewire ndi --name \"Stage left\"",
    "$ framewire shot --region 640x360+0+0 part.png",
    "$ framewire doctor",
    "",
    "The quick brown fox jumps over the lazy dog.",
    "0123456789 ([{<+-*/=>}]) !?&%@^~|_;:'`\\",
    "",
});
constexpr int kTextHeight = static_cast<int>(kLines.size()) * kLineHeight;

// Fills a picture with shade(x, y), where both run from 0 to 1 and the result is red, green and blue.
template <typename Shade>
void shade_pixels(MutableImageView picture, Shade shade) {
  for (int y = 0; y < picture.size.height; ++y) {
    for (int x = 0; x < picture.size.width; ++x) {
      Pixel pixel = 0;
      for (const double level : shade(1.0 * x / picture.size.width, 1.0 * y / picture.size.height)) {
        pixel = pixel << 8 | static_cast<Pixel>(std::clamp(level, 0.0, 255.0));
      }
      *picture.at({x, y}) = pixel;
    }
  }
}

std::array<double, 3> wallpaper(double x, double y) {
  return {18 + 110 * x * x * y, 30 + 70 * y * (1 - x), 72 + 50 * y + 40 * x};
}

std::array<double, 3> sunset(double x, double y) {
  for (const int ridge : {2, 1, 0}) {
    const double top =
        0.6 + 0.12 * ridge + 0.05 * std::sin(7 * x + 2.4 * ridge) + 0.015 * std::sin(23 * x + ridge);
    if (y > top) return {120.0 - 42 * ridge, 62.0 - 17 * ridge, 120.0 - 26 * ridge};
  }
  const double from_sun = std::hypot(1.65 * (x - 0.66), y - 0.46);
  const double light = std::clamp((0.13 - from_sun) * 200, 0.0, 1.0) + 0.6 * std::exp(-4 * from_sun);
  return {70 + 290 * y + 120 * light, 60 + 110 * y + 95 * light, 150 - 70 * y + 40 * light};
}

// Draws a window that fills `picture`, and returns its inside.
MutableImageView draw_window(MutableImageView picture, const Font& font, std::string_view title) {
  const Rect inside = inflated(picture.bounds(), -1);
  const Rect body = rect_between(inside.x, kTitleHeight + 1, inside.right(), inside.bottom());
  fill_pixels(picture, kEdge);
  fill_pixels(picture.crop(inside), kTitleBar);
  fill_pixels(picture.crop(body), kPanel);
  font.draw(picture, {14, 10}, title, kInk);
  font.draw(picture, {inside.right() - 50, 9}, "- x", kDimInk);
  return picture.crop(body);
}

Image draw_backdrop(const Font& font) {
  Image image(DemoDesktop::kSize);
  shade_pixels(image.view(), wallpaper);
  fill_pixels(image.view().crop(kTopBar), kPanel);
  font.draw(image.view(), {20, 12}, "framewire", kGreen);
  constexpr std::string_view kMode = "demo desktop, 1280x720 at 144 Hz";
  font.draw(image.view(), {kTopBar.right() - 20 - font.measure(kMode).width, 12}, kMode, kDimInk);
  draw_window(image.view().crop(kTextWindow), font, "Terminal");
  draw_window(image.view().crop(kClockWindow), font, "Clock");
  return image;
}

// The text, followed by enough of its start that any scroll position is one crop.
Image draw_text(const Font& font) {
  Image image({kTextArea.width, kTextHeight + kTextArea.height});
  fill_pixels(image.view(), kPanel);
  for (int row = 0; row * kLineHeight < image.size().height; ++row) {
    const std::string_view line = kLines[static_cast<std::size_t>(row) % kLines.size()];
    const Pixel colour = line.starts_with('$')   ? kGreen
                         : line.starts_with('#') ? kAmber
                         : line.starts_with(' ') ? kDimInk
                                                 : kInk;
    font.draw(image.view(), {0, row * kLineHeight}, line, colour);
  }
  return image;
}

}  // namespace

DemoDesktop::DemoDesktop()
    : font_(2),
      clock_font_(5),
      backdrop_(draw_backdrop(font_)),
      text_(draw_text(font_)),
      window_(kMovingWindow),
      clock_(kClockArea.size()),
      arrow_(stock_arrow()) {
  shade_pixels(draw_window(window_.view(), font_, "Picture"), sunset);
}

Region DemoDesktop::advance_to(Tick tick) {
  const double seconds = std::chrono::duration<double>(tick).count();
  const Point corner{static_cast<int>(750 + 170 * std::cos(0.9 * seconds)),
                     static_cast<int>(355 + 105 * std::sin(1.3 * seconds))};
  const Rect was = std::exchange(window_area_, rect_at(corner, kMovingWindow));
  scroll_px_ = static_cast<int>(tick.count() * kScrollPxPerTick % kTextHeight);
  draw_clock(tick);
  return Region(std::array{was, window_area_, kTextArea, kClockArea});
}

void DemoDesktop::draw_clock(Tick tick) {
  const std::chrono::hh_mm_ss time(std::chrono::floor<std::chrono::milliseconds>(tick));
  fill_pixels(clock_.view(), kPanel);
  clock_font_.draw(clock_.view(), {0, 2},
                   fmt::format("{:02}:{:02}:{:02}.{:03}", time.hours().count() % 100, time.minutes().count(),
                               time.seconds().count(), time.subseconds().count()),
                   kInk);
  fill_pixels(clock_.view().crop(kLamp), time.subseconds() < kDemoBeepLength ? kAmber : kTitleBar);
}

void DemoDesktop::paint(Region region, MutableImageView picture, Point origin) const {
  const std::array<std::pair<ImageView, Rect>, 4> front_to_back{{
      {window_.view(), window_area_},
      {clock_.view(), kClockArea},
      {text_.view().crop(rect_at({0, scroll_px_}, kTextArea.size())), kTextArea},
      {backdrop_.view(), rect_of(kSize)},
  }};
  for (const auto& [layer, place] : front_to_back) {
    for (const Rect rect : (region & place)) {
      copy_pixels(layer.crop(translated(rect, -place.origin())), picture.crop(translated(rect, -origin)));
    }
    region -= place;
  }
}

Cursor DemoDesktop::cursor() const {
  return {.shape = arrow_, .position = window_area_.origin() + Point{kMovingWindow.width / 2, 12}};
}

}  // namespace framewire
