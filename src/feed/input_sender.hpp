#pragma once

#include <set>

#include "feed/hub.hpp"

namespace framewire {

// Sends one person's input to a feed, and keeps track of what that person holds down. Controller explains the
// methods. A capture maps input only while it is needed, so the owner holds an Interest or a Mailbox too.
class InputSender {
 public:
  // These limits are beyond what hands can do, and bound what a viewer can make the desktop do at once.
  static constexpr std::size_t kMaxHeldKeys = 32;
  static constexpr int kMaxNotches = 100;

  enum class Outcome { kOnItsWay, kLanded, kRefused };

  InputSender(std::shared_ptr<Hub> hub, std::function<void()> on_ready);
  InputSender(const InputSender&) = delete;
  InputSender& operator=(const InputSender&) = delete;
  ~InputSender();

  ControlStatus status() const { return hub_->input().status(); }
  DesktopInfo desktop() const { return hub_->input().desktop(); }
  InputHub::ToldCursor cursor() const { return hub_->input().cursor(); }
  bool is_live() const { return hub_->state() == Status::State::kRunning; }
  bool holds_anything() const { return !keys_.empty() || !buttons_.empty(); }
  // How many inputs wait for the desktop.
  std::size_t waiting_count() const { return hub_->input().waiting_count(listener_); }

  void set_key(Key key, bool down);
  void move_pointer(Point to);
  void move_pointer_by(Point distance);
  void set_button(MouseButton button, bool down);
  void scroll(Point notches);
  void release_all();
  // Keeps the desktop from repeating the keys that are held, until they are pressed again.
  void stop_repeats();
  void discard_waiting() { hub_->input().discard_waiting(listener_); }
  void pick_monitor(int index) { push_if_live(MonitorInput{index}); }
  void set_clipboard(ClipboardInput input);
  InputHub::ClipboardNews take_clipboard_news() { return hub_->input().take_clipboard_news(listener_); }

  // Asks what becomes of the input since the last mark. `on_ready` is called once outcome() knows. Another
  // sender's input that is refused in the same moments counts too, since the producer does not tell whose it
  // was.
  void mark();
  Outcome outcome() const;

 private:
  // Returns false if the input was dropped.
  bool push_if_live(Input input);

  std::shared_ptr<Hub> hub_;
  InputHub::Listener listener_;
  Point pointer_;
  bool is_relative_ = false;  // the last move was by a distance
  std::vector<Key> keys_;     // in the order of their pressing
  std::set<MouseButton> buttons_;
  // The hub's count of refusals before the first input since the last mark, and before the marked input.
  std::optional<std::uint64_t> refusals_before_unmarked_;
  std::uint64_t refusals_before_marked_ = 0;
  TimePoint last_input_at_{};
};

}  // namespace framewire
