#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <future>
#include <mutex>
#include <thread>

#include "base/log.hpp"
#include "control/clipboard.hpp"

namespace framewire {

// Keeps a clipboard open on a thread of its own, which must always be ready for the programs that paste. It
// warns while the clipboard cannot be opened, and keeps trying.
class ClipboardThread {
 public:
  using Task = std::function<void(Clipboard&)>;
  // All the handlers run on the clipboard's thread.
  struct Handlers {
    MakeClipboard open;
    Task on_copy;
    // on_close is called when the clipboard has failed, so that what is known of its content no longer holds.
    std::function<void()> on_close;
  };

  ClipboardThread(Handlers handlers, Log log);

  // Runs the task on the clipboard's thread, once on_copy has run for every copy so far, and waits for the
  // task's end. Returns false if the clipboard cannot be opened, or the task has thrown. call() also gives up
  // on a clipboard that another program holds up, so the task must own all that it uses.
  bool call(Task task);
  // Ends all waits, for good.
  void stop() { thread_.request_stop(); }

 private:
  struct Call {
    Task task;
    TimePoint deadline;
    std::promise<bool> has_run;
  };

  void run(const std::stop_token& stop);
  void serve(Clipboard& clipboard, const std::stop_token& stop);
  void run_first_call(Clipboard& clipboard, const std::stop_token& stop);
  void set_open(Clipboard* clipboard);
  void refuse_calls();

  Handlers handlers_;
  Log log_;
  std::mutex mutex_;  // for the next three
  Clipboard* open_ = nullptr;
  std::deque<Call> calls_;
  bool has_ended_ = false;
  std::condition_variable_any call_came_;
  std::jthread thread_;
};

}  // namespace framewire
