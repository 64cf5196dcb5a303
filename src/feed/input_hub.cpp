#include "feed/input_hub.hpp"

#include <algorithm>
#include <utility>

#include "base/waiting.hpp"

namespace framewire {

void InputHub::set_status(ControlStatus status) {
  const std::scoped_lock lock(mutex_);
  set_status_locked(status);
}

void InputHub::set_offers_clipboard(bool offers) {
  const std::scoped_lock lock(mutex_);
  set_status_locked({.offered = status_.offered, .clipboard = status_.offered && offers});
}

void InputHub::set_status_locked(ControlStatus status) {
  if (status == status_) return;
  status_ = status;
  if (!status.offered) {
    waiting_.clear();
    desktop_ = {};
    cursor_.reset();
    ++refusal_count_;
    for (Listener* listener : listeners_) reach_locked(*listener, listener->marks_pushed);
  }
  wake_listeners();
}

void InputHub::set_desktop(DesktopInfo desktop) {
  const std::scoped_lock lock(mutex_);
  if (desktop == desktop_) return;
  desktop_ = std::move(desktop);
  wake_listeners();
}

void InputHub::set_blocked(bool is_blocked) {
  const std::scoped_lock lock(mutex_);
  is_blocked_ = is_blocked;
  wake_listeners();
}

void InputHub::set_cursor(std::shared_ptr<const CursorShape> shape) {
  const std::scoped_lock lock(mutex_);
  cursor_ = std::move(shape);
  wake_listeners();
}

void InputHub::wake_listeners() const {
  for (const Listener* listener : listeners_) {
    if (listener->wake) listener->wake();
  }
}

void InputHub::set_on_input(std::function<void()> wake) {
  const std::scoped_lock lock(mutex_);
  on_input_ = std::move(wake);
}

std::vector<Input> InputHub::take() {
  const std::scoped_lock lock(mutex_);
  return waiting_.take();
}

std::vector<Input> InputHub::take(TimePoint deadline, const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  wait_on(input_came_, lock, stop, deadline, [this] { return !waiting_.empty(); });
  return waiting_.take();
}

void InputHub::publish_copy(const DesktopCopy& copy) {
  const std::scoped_lock lock(mutex_);
  copy_ = copy;
  for (Listener* listener : listeners_) {
    listener->news.copy = copy;
    listener->news.is_text_replaced = true;
    if (listener->wake) listener->wake();
  }
}

void InputHub::publish_clipboard(const std::string& text) {
  const std::scoped_lock lock(mutex_);
  for (Listener* listener : listeners_) {
    listener->news.text = text;
    listener->news.is_text_replaced = false;
    if (listener->wake) listener->wake();
  }
}

void InputHub::reach(MarkInput mark) {
  const std::scoped_lock lock(mutex_);
  const auto sender = std::ranges::find(listeners_, mark.sender, &Listener::id);
  if (sender != listeners_.end()) reach_locked(**sender, mark.number);
}

void InputHub::reach_locked(Listener& sender, std::uint64_t mark_number) const {
  if (mark_number <= sender.marks_reached) return;
  sender.marks_reached = mark_number;
  sender.refusals_at_mark = refusal_count_;
  if (sender.wake) sender.wake();
}

void InputHub::count_refusal() {
  const std::scoped_lock lock(mutex_);
  ++refusal_count_;
}

void InputHub::set_awaits_control(bool awaits) {
  const std::scoped_lock lock(mutex_);
  if (std::exchange(awaits_control_, awaits) != awaits) wake_listeners();
}

void InputHub::note_action() {
  const std::scoped_lock lock(mutex_);
  last_action_at_ = Clock::now();
}

bool InputHub::has_acted_since(TimePoint time) const {
  const std::scoped_lock lock(mutex_);
  return last_action_at_ && *last_action_at_ >= time;
}

ControlStatus InputHub::status() const {
  const std::scoped_lock lock(mutex_);
  return status_;
}

DesktopInfo InputHub::desktop() const {
  const std::scoped_lock lock(mutex_);
  DesktopInfo desktop = desktop_;
  desktop.is_blocked = desktop.is_blocked || is_blocked_;
  return desktop;
}

InputHub::ToldCursor InputHub::cursor() const {
  const std::scoped_lock lock(mutex_);
  return cursor_;
}

bool InputHub::has_newer_copy_than(const ClipboardInput& input) const {
  const std::scoped_lock lock(mutex_);
  return input.copied_at && copy_.time && *copy_.time >= *input.copied_at;
}

bool InputHub::push(const Listener& sender, Input input) {
  const std::scoped_lock lock(mutex_);
  if (!status_.offered || (std::holds_alternative<ClipboardInput>(input) && !status_.clipboard)) return false;
  const bool acts = is_action(input);
  if (!push_locked(sender, std::move(input))) return false;
  if (acts) last_action_at_ = Clock::now();
  return true;
}

bool InputHub::push_locked(const Listener& sender, Input input) {
  if (!waiting_.push(sender.id, std::move(input))) return false;
  input_came_.notify_one();
  if (on_input_) on_input_();
  return true;
}

void InputHub::push_mark(Listener& sender) {
  const std::scoped_lock lock(mutex_);
  const MarkInput mark{sender.id, ++sender.marks_pushed};
  if (status_.offered && push_locked(sender, mark)) return;
  ++refusal_count_;
  reach_locked(sender, mark.number);
}

std::optional<std::uint64_t> InputHub::refusals_at_mark(const Listener& sender) const {
  const std::scoped_lock lock(mutex_);
  return sender.marks_reached == sender.marks_pushed ? std::optional(sender.refusals_at_mark) : std::nullopt;
}

bool InputHub::awaits_control() const {
  const std::scoped_lock lock(mutex_);
  return awaits_control_;
}

std::uint64_t InputHub::refusal_count() const {
  const std::scoped_lock lock(mutex_);
  return refusal_count_;
}

std::size_t InputHub::waiting_count(const Listener& sender) const {
  const std::scoped_lock lock(mutex_);
  return waiting_.count_of(sender.id);
}

void InputHub::discard_waiting(Listener& sender) {
  const std::scoped_lock lock(mutex_);
  waiting_.discard(sender.id);
  reach_locked(sender, sender.marks_pushed);
}

void InputHub::discard_departed() {
  const std::scoped_lock lock(mutex_);
  waiting_.discard(InputQueue::kDeparted);
}

void InputHub::add(Listener& listener) {
  const std::scoped_lock lock(mutex_);
  listener.news.copy = copy_;
  listener.id = ++last_id_;
  listeners_.push_back(&listener);
}

void InputHub::remove(Listener& listener) {
  const std::scoped_lock lock(mutex_);
  std::erase(listeners_, &listener);
  waiting_.note_departure(listener.id);
}

InputHub::ClipboardNews InputHub::take_clipboard_news(Listener& listener) {
  const std::scoped_lock lock(mutex_);
  return std::exchange(listener.news, {});
}

}  // namespace framewire
