#pragma once

#include <optional>
#include <string>
#include <variant>

#include "base/time.hpp"
#include "framewire/control.hpp"

// What a person with control can do.
namespace framewire {

struct KeyInput {
  Key key;
  bool down = false;
};

// The key's release may be held up on its way, so the desktop must not repeat the key by itself.
struct RepeatStopInput {
  Key key;
};

struct PointerInput {
  Point at;
};

struct MotionInput {
  Point distance;
};

struct ButtonInput {
  Point at;
  MouseButton button{};
  bool down = false;
  bool is_relative = false;  // the button acts wherever the pointer is, and `at` has no meaning
};

struct WheelInput {
  Point at;
  Point notches;
  bool is_relative = false;
};

struct ClipboardInput {
  std::string text;
  std::optional<TimePoint> copied_at{};  // without it, the text replaces any copy
  bool is_secret = false;
};

struct MonitorInput {
  int index = 0;  // into DesktopInfo::monitors
};

// Does nothing. When the producer reaches it, all of the sender's earlier input has landed or been refused.
struct MarkInput {
  std::uint64_t sender = 0;
  std::uint64_t number = 0;  // from 1, for each sender
};

using Input = std::variant<KeyInput, RepeatStopInput, PointerInput, MotionInput, ButtonInput, WheelInput,
                           ClipboardInput, MonitorInput, MarkInput>;

// Whether a release of `a` ends a press of `b`.
inline bool is_same_key(Key a, Key b) {
  // Some viewers press A and release a, if Shift went up in between.
  const auto folded = [](std::uint32_t keysym) {
    return keysym >= 'A' && keysym <= 'Z' ? keysym - 'A' + 'a' : keysym;
  };
  return a.scan_code == b.scan_code && (a.scan_code != 0 || folded(a.keysym) == folded(b.keysym));
}

inline bool is_release(const Input& input) {
  const auto* key = std::get_if<KeyInput>(&input);
  const auto* button = std::get_if<ButtonInput>(&input);
  return (key && !key->down) || (button && !button->down);
}

// Whether the input can make something happen on the desktop, as a click or a key can.
inline bool is_action(const Input& input) {
  return !std::holds_alternative<PointerInput>(input) && !std::holds_alternative<MotionInput>(input) &&
         !std::holds_alternative<MarkInput>(input);
}

}  // namespace framewire
