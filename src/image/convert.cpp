#include "framewire/convert.hpp"

#include <cstdlib>

#include "framewire/error.hpp"
#include "image/geometry.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "image/convert.cpp"
#include <hwy/foreach_target.h>  // must come before highway.h
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace framewire::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

// The weights are in units of 2^-16. The colours are in units of 2^-8, so the high half of a product is too.
constexpr std::uint16_t kGreyOfRed = 19595;
constexpr std::uint16_t kGreyOfGreen = 38470;
constexpr std::uint16_t kGreyOfBlue = 7471;

template <typename D, typename V = hn::Vec<D>>
HWY_INLINE void load_colours(D d, const std::uint8_t* row, std::size_t x, PixelLayout layout, V& red,
                             V& green, V& blue) {
  V unused;
  switch (layout) {
    case PixelLayout::kBgra:
      return hn::LoadInterleaved4(d, row + 4 * x, blue, green, red, unused);
    case PixelLayout::kRgba:
      return hn::LoadInterleaved4(d, row + 4 * x, red, green, blue, unused);
    case PixelLayout::kBgr:
      return hn::LoadInterleaved3(d, row + 3 * x, blue, green, red);
    case PixelLayout::kRgb:
      return hn::LoadInterleaved3(d, row + 3 * x, red, green, blue);
    default:
      red = green = blue = hn::LoadU(d, row + x);
  }
}

template <typename D, typename V = hn::Vec<D>>
HWY_INLINE V grey_of(D d, V red, V green, V blue) {
  const hn::Rebind<std::uint16_t, D> wide;
  const auto weigh = [wide](V colour, std::uint16_t weight) HWY_ATTR {
    return hn::MulHigh(hn::ShiftLeft<8>(hn::PromoteTo(wide, colour)), hn::Set(wide, weight));
  };
  const auto sum =
      weigh(red, kGreyOfRed) + weigh(green, kGreyOfGreen) + weigh(blue, kGreyOfBlue) + hn::Set(wide, 128);
  return hn::DemoteTo(d, hn::BitCast(hn::Rebind<std::int16_t, D>(), hn::ShiftRight<8>(sum)));
}

template <typename D, typename V = hn::Vec<D>>
HWY_INLINE void store_colours(D d, std::uint8_t* row, std::size_t x, PixelLayout layout, V red, V green,
                              V blue) {
  switch (layout) {
    case PixelLayout::kBgra:
      return hn::StoreInterleaved4(blue, green, red, hn::Set(d, 255), d, row + 4 * x);
    case PixelLayout::kRgba:
      return hn::StoreInterleaved4(red, green, blue, hn::Set(d, 255), d, row + 4 * x);
    case PixelLayout::kBgr:
      return hn::StoreInterleaved3(blue, green, red, d, row + 3 * x);
    case PixelLayout::kRgb:
      return hn::StoreInterleaved3(red, green, blue, d, row + 3 * x);
    default:
      return hn::StoreU(grey_of(d, red, green, blue), d, row + x);
  }
}

void convert_row(const std::uint8_t* from, PixelLayout from_layout, std::uint8_t* to, PixelLayout to_layout,
                 std::size_t width) {
  const auto convert = [&](auto d, std::size_t x) HWY_ATTR {
    hn::Vec<decltype(d)> red, green, blue;
    load_colours(d, from, x, from_layout, red, green, blue);
    store_colours(d, to, x, to_layout, red, green, blue);
  };
  // Each step takes half a vector of bytes, so that the 16-bit words for grey fill a whole vector.
  const hn::Rebind<std::uint8_t, hn::ScalableTag<std::uint16_t>> many;
  const hn::CappedTag<std::uint8_t, 1> single;
  std::size_t x = 0;
  for (; x + hn::Lanes(many) <= width; x += hn::Lanes(many)) convert(many, x);
  for (; x < width; ++x) convert(single, x);
}

}  // namespace framewire::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace framewire {
namespace {

HWY_EXPORT(convert_row);

void check_rows(const std::uint8_t* first, std::ptrdiff_t stride_bytes, PixelLayout layout, Size size) {
  if (layout < PixelLayout::kBgra || layout > PixelLayout::kGrey)
    throw UsageError("there is no such pixel layout");
  const std::ptrdiff_t pixel_bytes = layout == PixelLayout::kGrey ? 1 : layout >= PixelLayout::kBgr ? 3 : 4;
  if (!is_valid(size)) throw UsageError(std::string("a picture has ") + kSizeLimits);
  if (!first || std::abs(stride_bytes) < pixel_bytes * size.width)
    throw UsageError("a picture needs pixels, and a stride that holds a row");
}

}  // namespace

void convert_pixels(const std::uint8_t* from, std::ptrdiff_t from_stride_bytes, PixelLayout from_layout,
                    std::uint8_t* to, std::ptrdiff_t to_stride_bytes, PixelLayout to_layout, Size size) {
  check_rows(from, from_stride_bytes, from_layout, size);
  check_rows(to, to_stride_bytes, to_layout, size);
  const auto kernel = HWY_DYNAMIC_DISPATCH(convert_row);
  for (int y = 0; y < size.height; ++y) {
    kernel(from + y * from_stride_bytes, from_layout, to + y * to_stride_bytes, to_layout, size.width);
  }
}

}  // namespace framewire
#endif
