#pragma once

#include <atomic>
#include <condition_variable>
#include <functional>
#include <mutex>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "feed/input_queue.hpp"

namespace framewire {

// The newest copy on the desktop's clipboard, whatever it holds.
struct DesktopCopy {
  std::optional<TimePoint> time{};  // nothing if none has been seen
  bool is_pasted = false;           // the copy is a controller's text
};

// Where a feed's controllers meet its producer. Input goes to the producer in order, and copied text comes
// back. Thread-safe.
class InputHub {
 public:
  // As Controller::cursor().
  using ToldCursor = std::optional<std::shared_ptr<const CursorShape>>;

  // What a controller has not taken yet.
  struct ClipboardNews {
    std::optional<DesktopCopy> copy{};
    std::optional<std::string> text{};
    bool is_text_replaced = false;  // by `copy`, which is newer than any text
  };

  // A controller's subscription. The hub's lock guards it.
  struct Listener {
    std::function<void()> wake;
    ClipboardNews news{};
    InputQueue::SenderId id = 0;
    std::uint64_t marks_pushed = 0;
    std::uint64_t marks_reached = 0;
    std::uint64_t refusals_at_mark = 0;  // the hub's count, when the last mark was reached
  };

  // Input that waits is dropped when control is no longer offered.
  void set_status(ControlStatus status);
  // Has no effect while control is not offered.
  void set_offers_clipboard(bool offers);
  // Both are forgotten when control is no longer offered.
  void set_desktop(DesktopInfo desktop);
  // Makes DesktopInfo::is_blocked true, whatever set_desktop() says.
  void set_blocked(bool is_blocked);
  void set_cursor(std::shared_ptr<const CursorShape> shape);
  // For a producer that sleeps elsewhere: `wake` is called under the lock when there is input.
  void set_on_input(std::function<void()> wake);
  // Gives one turn of each controller, so more may be left.
  std::vector<Input> take();
  // Sleeps until there is input. Gives none at the deadline or on a stop.
  std::vector<Input> take(TimePoint deadline, const std::stop_token& stop);
  // Call publish_copy() for each copy, and then publish_clipboard() if its text is to be shared.
  void publish_copy(const DesktopCopy& copy);
  void publish_clipboard(const std::string& text);

  // The producer calls reach() for each MarkInput. Before that, it calls count_refusal() if it has dropped
  // any input but a release. The marks that still wait when control ends count as reached and refused.
  void reach(MarkInput mark);
  void count_refusal();
  // For a producer whose server's host is being asked for control.
  void set_awaits_control(bool awaits);
  // For a producer that shows a part of a desktop, but cannot keep keys within that part.
  void note_unconfined() { is_unconfined_ = true; }
  bool is_unconfined() const { return is_unconfined_; }

  // For a producer that injects: input other than a move goes to the desktop now, or a key is still down.
  // Either can be long after push(), which counts as an action too.
  void note_action();
  // Whether a controller may have typed or clicked on the desktop since then, or is about to.
  bool has_acted_since(TimePoint time) const;

  ControlStatus status() const;
  DesktopInfo desktop() const;
  ToldCursor cursor() const;
  bool has_newer_copy_than(const ClipboardInput& input) const;
  // Returns false if the input was dropped.
  bool push(const Listener& sender, Input input);
  std::size_t waiting_count(const Listener& sender) const;
  bool awaits_control() const;
  // Counts the refusals of all senders' input.
  std::uint64_t refusal_count() const;
  void push_mark(Listener& sender);
  // Once the sender's last mark has been reached, gives what refusal_count() was then.
  std::optional<std::uint64_t> refusals_at_mark(const Listener& sender) const;
  // Drops the input that still waits, but for releases. The sender's marks then count as reached.
  void discard_waiting(Listener& sender);
  // The same for all senders that have left.
  void discard_departed();
  void add(Listener& listener);
  void remove(Listener& listener);
  ClipboardNews take_clipboard_news(Listener& listener);

 private:
  void set_status_locked(ControlStatus status);
  bool push_locked(const Listener& sender, Input input);
  void reach_locked(Listener& sender, std::uint64_t mark_number) const;
  void wake_listeners() const;

  mutable std::mutex mutex_;
  std::condition_variable_any input_came_;
  std::function<void()> on_input_;
  InputQueue waiting_;
  InputQueue::SenderId last_id_ = 0;
  std::vector<Listener*> listeners_;
  ControlStatus status_;
  DesktopInfo desktop_;
  bool is_blocked_ = false;
  bool awaits_control_ = false;
  std::atomic<bool> is_unconfined_ = false;
  std::uint64_t refusal_count_ = 0;
  ToldCursor cursor_;
  DesktopCopy copy_;
  std::optional<TimePoint> last_action_at_;
};

}  // namespace framewire
