#pragma once

#include <cstdint>
#include <vector>

#include "image/image.hpp"

namespace framewire {

// The pixels of a picture scaled from `from` to `to` that depend on `region`.
Region scaled_outwards(const Region& region, Size from, Size to);

// An area filter: each pixel becomes the mean of the source area that it covers. The arithmetic is in
// integers, so scaling a region gives the same pixels as scaling the whole picture, on every CPU.
class Scaler {
 public:
  // For each output position along one axis: the first source position and `taps` weights that sum to kUnit.
  struct Axis {
    int taps = 0;
    std::vector<int> first;
    std::vector<std::int32_t> weights;
  };
  static constexpr int kUnit = 1 << 14;

  Scaler(Size from, Size to);

  Size from() const { return from_; }
  Size to() const { return to_; }

  // Fills `region` of `to`.
  void scale(ImageView from, MutableImageView to, const Region& region);

 private:
  Size from_;
  Size to_;
  Axis columns_;
  Axis rows_;
  std::vector<std::int32_t> line_;
};

}  // namespace framewire
