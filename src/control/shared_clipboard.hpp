#pragma once

#include <condition_variable>
#include <functional>
#include <mutex>

#include "control/clipboard_thread.hpp"
#include "control/copy_delay.hpp"
#include "control/own_text.hpp"
#include "feed/hub.hpp"

namespace framewire {

// The desktop's clipboard, as controllers may have it. The time of every copy is published. A copy's text is
// published only while the picture is live, and never for a secret or for what a controller has pasted.
class SharedClipboard {
 public:
  // The stop ends all the clipboard's waits.
  SharedClipboard(Hub& hub, Log log, std::stop_token stop);

  // The clipboard opens once there is a maker. Each later opening takes the newest maker. Thread-safe.
  void set_maker(MakeClipboard make);

  // Only the thread that injects calls note_input() and paste(). It calls note_input() before each input.
  void note_input(const Input& input);
  // Returns once the text has landed, or has given way to a newer copy. False if neither has happened.
  bool paste(const ClipboardInput& input);

 private:
  std::unique_ptr<Clipboard> open(const std::stop_token& stop);
  void note_copy(Clipboard& clipboard);
  std::string read_shareable_text(Clipboard& clipboard) const;
  void publish_text(const std::string& text);
  void wait_for_programs();
  bool is_live() const { return hub_.state() == Status::State::kRunning; }

  Hub& hub_;
  Log log_;
  std::stop_token stop_;
  CopyDelay copy_delay_;

  std::mutex mutex_;  // for the next two
  MakeClipboard make_;
  TimePoint may_copy_until_{};  // a program, in answer to input
  std::condition_variable_any changed_;

  OwnText pasted_;  // only the clipboard's thread uses it

  ClipboardThread thread_;
  std::stop_callback<std::function<void()>> on_stop_{stop_, [this] { thread_.stop(); }};
};

}  // namespace framewire
