#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <thread>

#include "base/time.hpp"

namespace framewire::win32::wgc {

// The thread that makes and closes one session's objects. There are two reasons why that is not the capture
// thread. An item's Closed event comes only through the messages of the thread that made it. And these calls
// sometimes never return, so a thread that takes too long is left behind.
class SessionThread {
 public:
  // How many threads were left behind and have not ended since.
  using StuckCount = std::shared_ptr<std::atomic<int>>;

  // `objects` is released on the thread, after its last job. Throws if too many threads are stuck.
  SessionThread(std::shared_ptr<void> objects, StuckCount stuck, Duration timeout);
  ~SessionThread();

  // Waits for the job, and throws what it throws, or a loss if it takes too long. The job may outlive this
  // call, so it must own all that it uses, except for the objects.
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
