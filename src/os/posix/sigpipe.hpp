#pragma once

#include <cerrno>
#include <csignal>
#include <ctime>

namespace framewire {

// While a guard lives, its thread survives writing to a closed pipe or socket. The guard blocks SIGPIPE and
// then discards it, so the program's own handling of the signal is not changed.
class SigpipeGuard {
 public:
  SigpipeGuard() {
    sigemptyset(&sigpipe_);
    sigaddset(&sigpipe_, SIGPIPE);
    sigset_t before;
    pthread_sigmask(SIG_BLOCK, &sigpipe_, &before);
    was_blocked_ = sigismember(&before, SIGPIPE) == 1;
  }
  SigpipeGuard(const SigpipeGuard&) = delete;
  SigpipeGuard& operator=(const SigpipeGuard&) = delete;
  ~SigpipeGuard() {
    if (was_blocked_) return;
    const int error = errno;
    const timespec no_wait{};
    sigtimedwait(&sigpipe_, nullptr, &no_wait);
    pthread_sigmask(SIG_UNBLOCK, &sigpipe_, nullptr);
    errno = error;
  }

 private:
  sigset_t sigpipe_{};
  bool was_blocked_ = false;
};

}  // namespace framewire
