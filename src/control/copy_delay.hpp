#pragma once

#include "feed/input_hub.hpp"

namespace framewire {

// Programs use the clipboard some time after the input that tells them to. This says how long that may take.
class CopyDelay {
 public:
  // After Ctrl with C, X or Insert, and Shift with Delete.
  static constexpr Duration kAfterCopyKey = 1s;
  // Any other key or click may choose Copy or Paste from a menu.
  static constexpr Duration kAfterOtherInput = 250ms;

  // Give it all input, in order.
  Duration after(const Input& input);

 private:
  bool holds_control_ = false;
  bool holds_shift_ = false;
};

}  // namespace framewire
