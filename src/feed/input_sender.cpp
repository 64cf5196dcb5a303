#include "feed/input_sender.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

#include "base/unicode.hpp"

namespace framewire {
namespace {

constexpr Duration kLongestPauseInAction = 3s;

// The keysyms from 0xff00 to 0xffff are X11's function, cursor and modifier keys.
bool is_character(Key key) { return key.scan_code == 0 && (key.keysym < 0xff00 || key.keysym > 0xffff); }

// Shift, Ctrl, Alt, Super and the locks do not repeat.
bool can_repeat(Key key) {
  constexpr auto kScanCodes =
      std::to_array<std::uint8_t>({0x1d, 0x2a, 0x36, 0x38, 0x3a, 0x45, 0x9d, 0xb8, 0xdb, 0xdc});
  constexpr std::uint32_t kAltGr = 0xfe03;
  const bool has_modifier_keysym = (key.keysym >= 0xffe1 && key.keysym <= 0xffee) || key.keysym == kAltGr;
  const bool goes_by_place = key.scan_code != 0 && (key.layout != KeyLayout::kOwn || key.keysym == 0);
  return goes_by_place ? std::ranges::count(kScanCodes, key.scan_code) == 0 : !has_modifier_keysym;
}

}  // namespace

InputSender::InputSender(std::shared_ptr<Hub> hub, std::function<void()> on_ready)
    : hub_(std::move(hub)), listener_{.wake = std::move(on_ready)} {
  hub_->input().add(listener_);
}

InputSender::~InputSender() {
  hub_->input().remove(listener_);
  release_all();
}

bool InputSender::push_if_live(Input input) {
  InputHub& hub = hub_->input();
  // A person never marks, so what was refused before a pause must not count against a program's next mark.
  const TimePoint now = Clock::now();
  if (now > std::exchange(last_input_at_, now) + kLongestPauseInAction || !refusals_before_unmarked_)
    refusals_before_unmarked_ = hub.refusal_count();
  if (is_live() && hub.push(listener_, std::move(input))) return true;
  hub.count_refusal();
  return false;
}

void InputSender::mark() {
  InputHub& hub = hub_->input();
  const std::uint64_t before = std::exchange(refusals_before_unmarked_, {}).value_or(hub.refusal_count());
  // A mark that has not been reached yet is replaced, so its input counts with the new mark's.
  if (outcome() != Outcome::kOnItsWay) refusals_before_marked_ = before;
  hub.push_mark(listener_);
}

InputSender::Outcome InputSender::outcome() const {
  const std::optional<std::uint64_t> refusals = hub_->input().refusals_at_mark(listener_);
  if (!refusals) return Outcome::kOnItsWay;
  return *refusals > refusals_before_marked_ ? Outcome::kRefused : Outcome::kLanded;
}

void InputSender::set_key(Key key, bool down) {
  auto held = std::ranges::find_if(keys_, [&](Key each) { return is_same_key(each, key); });
  // Some viewers press ! and release 1, if Shift went up in between.
  if (!down && held == keys_.end() && is_character(key)) held = std::ranges::find_if(keys_, is_character);
  if (held == keys_.end()) {
    if (down && keys_.size() < kMaxHeldKeys && push_if_live(KeyInput{key, true})) keys_.push_back(key);
  } else if (down) {
    push_if_live(KeyInput{key, true});
  } else {
    hub_->input().push(listener_, KeyInput{*held, false});
    keys_.erase(held);
  }
}

void InputSender::move_pointer(Point to) {
  pointer_ = {std::clamp(to.x, 0, kMaxSide - 1), std::clamp(to.y, 0, kMaxSide - 1)};
  is_relative_ = false;
  push_if_live(PointerInput{pointer_});
}

void InputSender::move_pointer_by(Point distance) {
  const auto limited = [](int px) {
    return std::clamp(px, -InputQueue::kMaxDistancePx, InputQueue::kMaxDistancePx);
  };
  is_relative_ = true;
  push_if_live(MotionInput{{limited(distance.x), limited(distance.y)}});
}

void InputSender::set_button(MouseButton button, bool down) {
  if (button < MouseButton::kLeft || button > MouseButton::kForward || down == buttons_.contains(button))
    return;
  if (!down) {
    hub_->input().push(listener_, ButtonInput{pointer_, button, false, is_relative_});
    buttons_.erase(button);
  } else if (push_if_live(ButtonInput{pointer_, button, true, is_relative_})) {
    buttons_.insert(button);
  }
}

void InputSender::scroll(Point notches) {
  const auto limited = [](int count) { return std::clamp(count, -kMaxNotches, kMaxNotches); };
  if (notches != Point{})
    push_if_live(WheelInput{pointer_, {limited(notches.x), limited(notches.y)}, is_relative_});
}

void InputSender::release_all() {
  while (!buttons_.empty()) set_button(*buttons_.begin(), false);
  while (!keys_.empty()) set_key(keys_.back(), false);
}

void InputSender::stop_repeats() {
  for (const Key key : keys_) {
    if (can_repeat(key)) push_if_live(RepeatStopInput{key});
  }
}

void InputSender::set_clipboard(ClipboardInput input) {
  if (hub_->input().has_newer_copy_than(input)) return;
  if (input.text.size() > kMaxClipboardBytes) {
    throw UsageError(
        fmt::format("the clipboard's text is not sent: it is over {} kB", kMaxClipboardBytes / 1024));
  }
  input.text = clipboard_text(input.text);
  push_if_live(std::move(input));
}

}  // namespace framewire
