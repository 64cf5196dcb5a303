#pragma once

#include "change/change_map.hpp"
#include "image/yuv.hpp"
#include "motion/coded_tiles.hpp"
#include "motion/step.hpp"

namespace framewire {

// What consumers would like a GPU to do for them with the next picture. The GPU may do less, or nothing.
struct AnalysisRequest {
  int motion_step = 0;  // 0 for no coding
  Region motion_area;   // tiles are coded if they lie wholly inside and have changed
  bool yuv = false;

  // The most that a viewer asks for.
  static AnalysisRequest video_everywhere() {
    return {.motion_step = kFinestStep, .motion_area = Rect{0, 0, kMaxSide, kMaxSide}};
  }
};

// What a GPU has worked out about a picture, so that the CPU need not read its pixels.
struct Analysis {
  ChangeMap changes;
  CodedTiles coded_tiles;
  YuvPatch yuv;

  // The CPU has painted over the picture here.
  void forget(Rect rect) {
    coded_tiles.forget(rect);
    yuv.forget(rect);
  }
};

}  // namespace framewire
