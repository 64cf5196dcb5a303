#pragma once

#include <string_view>

#include "platform/windows/d3d/compute/tile_passes.hpp"

namespace framewire::win32 {

// Puts two known pictures through every compute pass, to compare the results with the CPU's. It never waits.
class SelfCheck {
 public:
  SelfCheck(Gpu& gpu, const ComputeShaders& shaders);

  // Whether the results have arrived. Do not ask again once they have.
  bool try_finish() { return readout_.try_map(); }
  // What the GPU got wrong; empty if nothing.
  std::string_view mismatch();

 private:
  Image before_;
  Image after_;
  AnalysisRequest analysis_request_;
  Readout readout_;
};

// What of `analysis` is not as the CPU has it for the whole of these pictures; empty if nothing.
std::string_view find_mismatch(const Analysis& analysis, ImageView before, ImageView after,
                               const AnalysisRequest& request);

}  // namespace framewire::win32
