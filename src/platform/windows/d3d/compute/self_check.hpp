#pragma once

#include <string_view>

#include "platform/windows/d3d/compute/tile_passes.hpp"

namespace framewire::win32 {

// Puts two known pictures through every compute pass, to compare the results with the CPU's. No method waits.
class SelfCheck {
 public:
  SelfCheck(Gpu& gpu, const ComputeShaders& shaders);

  // Returns whether the results have arrived. Do not call this again once they have.
  bool try_finish() { return readout_.try_map(); }
  // Names what the GPU got wrong, or returns an empty text.
  std::string_view mismatch();

 private:
  Image before_;
  Image after_;
  AnalysisRequest analysis_request_;
  Readout readout_;
};

// Names the first result in `analysis` that differs from the CPU's for these whole pictures, or returns an
// empty text.
std::string_view find_mismatch(const Analysis& analysis, ImageView before, ImageView after,
                               const AnalysisRequest& request);

}  // namespace framewire::win32
