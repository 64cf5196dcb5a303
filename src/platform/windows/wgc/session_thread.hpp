#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <thread>

#include "base/time.hpp"

namespace framewire::win32::wgc {

// The thread that makes and closes one session's objects. The capture thread cannot do that, for two reasons.
// An item's Closed event comes only through the messages of the thread that made the item. And these calls
// sometimes never return, so a thread that takes too long must be left behind.
class SessionThread {
 public:
  // How many threads were left behind and have not ended since.
  using StuckCount = std::shared_ptr<std::atomic<int>>;

  // `objects` is released on the thread, after its last job. Throws if too many threads are stuck.
  SessionThread(std::shared_ptr<void> objects, StuckCount stuck, Duration timeout);
  ~SessionThread();

  // Waits for the job, and throws what the job throws. After kTimeout, throws a SourceFailure of the kind
  // kLost. The job may then outlive this call, so it must own all that it uses, except for `objects`.
  void run(std::function<void()> job);

 private:
  struct Shared;

  static void work(Shared& shared, std::shared_ptr<void> objects);

  std::shared_ptr<Shared> shared_;
  Duration timeout_;
  bool is_late_ = false;
  std::thread thread_;
};

}  // namespace framewire::win32::wgc
