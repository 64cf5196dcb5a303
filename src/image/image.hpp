#pragma once

#include <cassert>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <type_traits>
#include <utility>

#include "framewire/frame.hpp"
#include "image/region.hpp"

namespace framewire {

// A pixel is 0x??RRGGBB. In memory that is blue, green, red, and a byte with no meaning.
using Pixel = std::uint32_t;
inline constexpr Pixel kColourMask = 0x00ffffff;
inline constexpr Pixel kOpaque = 0xff000000;

inline constexpr int kCacheLinePx = 16;

// The stride at which rows of this width start on cache lines.
constexpr int padded_stride_px(int width) { return ceil_div(width, kCacheLinePx) * kCacheLinePx; }

// Rows of pixels that someone else owns. The stride may be negative.
template <typename P>
struct BasicImageView {
  P* data = nullptr;
  std::ptrdiff_t stride_px = 0;
  Size size;

  Rect bounds() const { return rect_of(size); }
  std::ptrdiff_t stride_bytes() const { return stride_px * static_cast<std::ptrdiff_t>(sizeof(Pixel)); }
  P* row(int y) const { return data + y * stride_px; }
  P* at(Point point) const { return row(point.y) + point.x; }
  BasicImageView crop(Rect rect) const {
    assert(rect.empty() || contains(bounds(), rect));
    return {at(rect.origin()), stride_px, rect.size()};
  }

  // NOLINTNEXTLINE(google-explicit-constructor): as a pointer converts to a pointer to const
  operator BasicImageView<const Pixel>() const requires(!std::is_const_v<P>) {
    return {data, stride_px, size};
  }
};

using ImageView = BasicImageView<const Pixel>;
using MutableImageView = BasicImageView<Pixel>;

inline ImageView view_of(const Frame& frame) {
  return {reinterpret_cast<const Pixel*>(frame.pixels.get()),
          frame.stride_bytes / std::ptrdiff_t{sizeof(Pixel)}, frame.size};
}

// Owns pixels, whose rows start on cache lines. The pixels of a new image are undefined.
class Image {
 public:
  Image() = default;
  explicit Image(Size size);
  // A move leaves the other image empty.
  Image(Image&& other) noexcept { *this = std::move(other); }
  Image& operator=(Image&& other) noexcept {
    memory_ = std::move(other.memory_);
    view_ = std::exchange(other.view_, {});
    return *this;
  }

  Size size() const { return view_.size; }
  MutableImageView view() { return view_; }
  ImageView view() const { return view_; }

 private:
  std::unique_ptr<Pixel[]> memory_;
  MutableImageView view_;
};

// Asks the CPU to fetch a pixel's cache line. The point may lie outside the image.
inline void prefetch([[maybe_unused]] ImageView image, [[maybe_unused]] Point point) {
#ifdef __GNUC__
  const auto offset = static_cast<std::uintptr_t>(point.y * image.stride_px + point.x) * sizeof(Pixel);
  constexpr int kIntoSecondLevel = 2;
  __builtin_prefetch(reinterpret_cast<const void*>(reinterpret_cast<std::uintptr_t>(image.data) + offset), 0,
                     kIntoSecondLevel);
#endif
}

Image copy_of(ImageView pixels);
// The two images must have the same size and must not overlap.
void copy_pixels(ImageView from, MutableImageView to);
// Copies `region`, which must lie inside both images, to the same place in `to`.
void copy_pixels(ImageView from, MutableImageView to, const Region& region);
// Copies within one image; the two places may overlap.
void move_pixels(MutableImageView image, Point from, Rect to);
void fill_pixels(MutableImageView image, Pixel colour);

}  // namespace framewire
