#pragma once

#include "feed/input_hub.hpp"

namespace framewire {

// Programs use the clipboard some time after the input that tells them to. CopyDelay says how long that may
// take.
class CopyDelay {
 public:
  // The copy keys are Ctrl with C, X or Insert, and Shift with Delete.
  static constexpr Duration kAfterCopyKey = 1s;
  // Any other key or click may choose Copy or Paste from a menu.
  static constexpr Duration kAfterOtherInput = 250ms;

  // after() must get all input, in order, since it follows the modifiers.
  Duration after(const Input& input);

 private:
  bool holds_control_ = false;
  bool holds_shift_ = false;
};

}  // namespace framewire
