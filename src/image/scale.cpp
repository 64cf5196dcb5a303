#include "image/scale.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "image/scale.cpp"
#include <hwy/foreach_target.h>  // must come before highway.h
#include <hwy/highway.h>

#include <algorithm>
#include <cassert>

HWY_BEFORE_NAMESPACE();
namespace framewire::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

// The weights have 14 bits. The first pass keeps 8 bits of fraction, so that the second pass fits 32 bits
// too.
constexpr int kFirstShift = 6;
constexpr int kSecondShift = 22;

// The weighted sum of `taps` rows, for each channel of each pixel.
void blend_rows(ImageView rows, const std::int32_t* weights, std::int32_t* HWY_RESTRICT line) {
  const auto blend = [&](auto d, std::size_t channel) HWY_ATTR {
    const hn::Rebind<std::uint8_t, decltype(d)> bytes;
    auto sum = hn::Set(d, 1 << (kFirstShift - 1));
    for (int y = 0; y < rows.size.height; ++y) {
      const auto values = hn::LoadU(bytes, reinterpret_cast<const std::uint8_t*>(rows.row(y)) + channel);
      sum = sum + hn::PromoteTo(d, values) * hn::Set(d, weights[y]);
    }
    hn::StoreU(hn::ShiftRight<kFirstShift>(sum), d, line + channel);
  };
  const hn::ScalableTag<std::int32_t> wide;
  const hn::CappedTag<std::int32_t, 4> narrow;
  const std::size_t channels = std::size_t{4} * rows.size.width;
  std::size_t channel = 0;
  for (; channel + hn::Lanes(wide) <= channels; channel += hn::Lanes(wide)) blend(wide, channel);
  for (; channel < channels; channel += hn::Lanes(narrow)) blend(narrow, channel);
}

// `line` starts at the first source column of output column `left`.
void blend_columns(const std::int32_t* HWY_RESTRICT line, const Scaler::Axis& columns, int left, int right,
                   Pixel* HWY_RESTRICT row) {
  const hn::CappedTag<std::int32_t, 4> d;
  const hn::Rebind<std::uint8_t, decltype(d)> bytes;
  const std::ptrdiff_t taps = columns.taps;
  const int* first = columns.first.data();
  const std::int32_t* weights = columns.weights.data() + left * taps;
  for (int x = left; x < right; ++x, weights += taps) {
    const std::int32_t* in = line + std::ptrdiff_t{4} * (first[x] - first[left]);
    for (std::size_t channel = 0; channel < 4; channel += hn::Lanes(d)) {
      auto sum = hn::Set(d, 1 << (kSecondShift - 1));
      for (std::ptrdiff_t tap = 0; tap < taps; ++tap) {
        sum = sum + hn::LoadU(d, in + 4 * tap + channel) * hn::Set(d, weights[tap]);
      }
      hn::StoreU(hn::DemoteTo(bytes, hn::ShiftRight<kSecondShift>(sum)), bytes,
                 reinterpret_cast<std::uint8_t*>(row + x) + channel);
    }
  }
}

}  // namespace framewire::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace framewire {
namespace {

HWY_EXPORT(blend_rows);
HWY_EXPORT(blend_columns);

Scaler::Axis make_axis(int from, int to) {
  assert(from > 0 && to > 0);
  // In units of 1/to source pixels, output position i covers i * from up to (i + 1) * from.
  const auto first_of = [&](int i) { return i * from / to; };
  Scaler::Axis axis;
  for (int i = 0; i < to; ++i) axis.taps = std::max(axis.taps, ceil_div((i + 1) * from, to) - first_of(i));

  for (int i = 0; i < to; ++i) {
    const int first = std::min(first_of(i), from - axis.taps);
    // Rounding the running total, and not each weight, makes the weights sum to exactly kUnit.
    const auto weight_before = [&](int source) {
      return (std::clamp(source * to - i * from, 0, from) * Scaler::kUnit + from / 2) / from;
    };
    axis.first.push_back(first);
    for (int source = first; source < first + axis.taps; ++source) {
      axis.weights.push_back(weight_before(source + 1) - weight_before(source));
    }
  }
  return axis;
}

}  // namespace

Region scaled_outwards(const Region& region, Size from, Size to) {
  RectList rects;
  for (const Rect rect : region) {
    rects.push_back(rect_between(rect.x * to.width / from.width, rect.y * to.height / from.height,
                                 ceil_div(rect.right() * to.width, from.width),
                                 ceil_div(rect.bottom() * to.height, from.height)));
  }
  return Region(rects);
}

Scaler::Scaler(Size from, Size to)
    : from_(from),
      to_(to),
      columns_(make_axis(from.width, to.width)),
      rows_(make_axis(from.height, to.height)),
      line_(std::size_t{4} * from.width) {}

void Scaler::scale(ImageView from, MutableImageView to, const Region& region) {
  assert(from.size == from_ && to.size == to_);
  for (const Rect rect : region) {
    const int left = columns_.first[rect.x];
    const int width = columns_.first[rect.right() - 1] + columns_.taps - left;
    for (int y = rect.y; y < rect.bottom(); ++y) {
      const ImageView rows = from.crop({left, rows_.first[y], width, rows_.taps});
      HWY_DYNAMIC_DISPATCH(blend_rows)(rows, &rows_.weights[std::size_t{1} * y * rows_.taps], line_.data());
      HWY_DYNAMIC_DISPATCH(blend_columns)(line_.data(), columns_, rect.x, rect.right(), to.row(y));
    }
  }
}

}  // namespace framewire
#endif
