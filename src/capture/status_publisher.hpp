#pragma once

#include <memory>
#include <mutex>

#include "capture/source.hpp"
#include "feed/hub.hpp"
#include "lock/screen_lock.hpp"

namespace framewire {

// Publishes a capture's status, or a pause in its place while the screen is locked. Sound, the clipboard and
// input all follow the hub's status. So they stop at the moment of the lock, although the capture thread may
// be asleep for another second. Thread-safe.
class StatusPublisher {
 public:
  StatusPublisher(Hub& hub, bool shows_lock_screen) : hub_(hub), shows_lock_screen_(shows_lock_screen) {}

  // Nothing may report to the lock once this publisher is gone.
  const std::shared_ptr<ScreenLock>& screen_lock() const { return screen_lock_; }

  void set_status(const Status& status) {
    const std::scoped_lock lock(mutex_);
    status_ = status;
    publish();
  }

 private:
  void publish() {
    if (shows_lock_screen_ || status_.state == Status::State::kEnded || !screen_lock_->is_locked()) {
      return hub_.set_status(status_);
    }
    const SourceFailure pause = screen_locked();
    hub_.set_status({Status::State::kPaused, status_.backend, pause.what(), pause.code()});
  }

  Hub& hub_;
  bool shows_lock_screen_;
  std::mutex mutex_;
  Status status_;
  std::shared_ptr<ScreenLock> screen_lock_ = std::make_shared<ScreenLock>([this] {
    const std::scoped_lock lock(mutex_);
    publish();
  });
};

}  // namespace framewire
