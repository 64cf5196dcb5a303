#include "image/image.hpp"

#include <algorithm>
#include <cassert>
#include <cstring>

namespace framewire {
namespace {

std::size_t row_bytes(int width) { return static_cast<std::size_t>(width) * sizeof(Pixel); }

}  // namespace

Image::Image(Size size) {
  assert(size.width >= 0 && size.height >= 0);
  const int stride_px = padded_stride_px(size.width);
  const std::size_t count = static_cast<std::size_t>(stride_px) * size.height;
  memory_ = std::make_unique_for_overwrite<Pixel[]>(count + kCacheLinePx);

  void* first = memory_.get();
  std::size_t room = (count + kCacheLinePx) * sizeof(Pixel);
  std::align(row_bytes(kCacheLinePx), count * sizeof(Pixel), first, room);
  view_ = {static_cast<Pixel*>(first), stride_px, size};
}

Image copy_of(ImageView pixels) {
  Image copy(pixels.size);
  copy_pixels(pixels, copy.view());
  return copy;
}

void copy_pixels(ImageView from, MutableImageView to) {
  assert(from.size == to.size);
  for (int y = 0; y < from.size.height; ++y) std::memcpy(to.row(y), from.row(y), row_bytes(from.size.width));
}

void copy_pixels(ImageView from, MutableImageView to, const Region& region) {
  for (const Rect rect : region) copy_pixels(from.crop(rect), to.crop(rect));
}

void move_pixels(MutableImageView image, Point from, Rect to) {
  assert(contains(image.bounds(), to) && contains(image.bounds(), rect_at(from, to.size())));
  const bool downwards = to.y > from.y;
  for (int i = 0; i < to.height; ++i) {
    const Point down{0, downwards ? to.height - 1 - i : i};
    std::memmove(image.at(to.origin() + down), image.at(from + down), row_bytes(to.width));
  }
}

void fill_pixels(MutableImageView image, Pixel colour) {
  for (int y = 0; y < image.size.height; ++y) std::fill_n(image.row(y), image.size.width, colour);
}

}  // namespace framewire
