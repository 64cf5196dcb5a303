#include "control/clipboard_thread.hpp"

#include <utility>

#include "base/explanation.hpp"

namespace framewire {

ClipboardThread::ClipboardThread(Handlers handlers, Log log)
    : handlers_(std::move(handlers)),
      log_(std::move(log)),
      thread_([this](const std::stop_token& stop) { run(stop); }) {}

bool ClipboardThread::call(Task task) {
  // Windows waits 30 s for a program that is too busy to hand its text over.
  constexpr Duration kCallTimeout = 3 * Clipboard::kTransferTimeout;
  const TimePoint deadline = Clock::now() + kCallTimeout;
  std::unique_lock lock(mutex_);
  if (has_ended_) return false;
  std::future<bool> has_run = calls_.emplace_back(Call{std::move(task), deadline}).has_run.get_future();
  open_ ? open_->wake() : call_came_.notify_one();
  lock.unlock();
  return has_run.wait_until(deadline) == std::future_status::ready && has_run.get();
}

void ClipboardThread::run(const std::stop_token& stop) {
  constexpr Duration kReopenInterval = 1s;
  bool has_warned = false;
  while (!stop.stop_requested()) {
    std::unique_ptr<Clipboard> clipboard;
    try {
      clipboard = handlers_.open(stop);
      has_warned = false;
      set_open(clipboard.get());
      serve(*clipboard, stop);
    } catch (const std::exception& error) {
      if (!has_warned && !stop.stop_requested())
        log_.warn("the clipboard is not shared: {}", explanation_of(error));
      has_warned = true;
      refuse_calls();
    }
    set_open(nullptr);
    if (std::exchange(clipboard, nullptr)) handlers_.on_close();

    std::unique_lock lock(mutex_);
    call_came_.wait_for(lock, stop, kReopenInterval, [this] { return !calls_.empty(); });
  }
  {
    const std::scoped_lock lock(mutex_);
    has_ended_ = true;
  }
  refuse_calls();
}

void ClipboardThread::serve(Clipboard& clipboard, const std::stop_token& stop) {
  while (!stop.stop_requested()) {
    std::unique_lock lock(mutex_);
    // Only a wait that begins after a call knows of all the copies before that call.
    const bool has_call = !calls_.empty();
    if (has_call) clipboard.wake();
    lock.unlock();

    if (clipboard.wait_for_copy()) {
      handlers_.on_copy(clipboard);
    } else if (has_call && !stop.stop_requested()) {
      run_first_call(clipboard, stop);
    }
  }
}

void ClipboardThread::run_first_call(Clipboard& clipboard, const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  Call call = std::move(calls_.front());
  calls_.pop_front();
  lock.unlock();
  if (Clock::now() >= call.deadline) return call.has_run.set_value(false);
  try {
    call.task(clipboard);
    call.has_run.set_value(true);
  } catch (const std::exception& error) {
    if (!stop.stop_requested()) log_.warn("a text is not shared: {}", explanation_of(error));
    call.has_run.set_value(false);
  }
}

void ClipboardThread::set_open(Clipboard* clipboard) {
  const std::scoped_lock lock(mutex_);
  open_ = clipboard;
}

void ClipboardThread::refuse_calls() {
  const std::scoped_lock lock(mutex_);
  for (Call& call : std::exchange(calls_, {})) call.has_run.set_value(false);
}

}  // namespace framewire
