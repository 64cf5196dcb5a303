#include "sound/level_control.hpp"

namespace framewire {
namespace {

constexpr SoundDuration kLevelWindow = 2s;
// A surplus is worked off over this time, which must be longer than both windows, or the level would swing.
constexpr double kLevelCorrectionS = 5;

}  // namespace

void LevelControl::observe(SoundDuration level, SoundDuration played) {
  if (played_in_window_ >= kLevelWindow) {
    lowest_before_ = lowest_now_;
    lowest_now_ = level;
    played_in_window_ = {};
  }
  lowest_now_ = std::min(lowest_now_, level);
  played_in_window_ += played;
}

void LevelControl::count_cut(SoundDuration length) {
  lowest_now_ -= length;
  lowest_before_ -= length;
}

SoundDuration LevelControl::surplus() const { return std::min(lowest_now_, lowest_before_) - kMargin; }

double LevelControl::stretch() const { return -to_seconds(to_duration(surplus())) / kLevelCorrectionS; }

}  // namespace framewire
