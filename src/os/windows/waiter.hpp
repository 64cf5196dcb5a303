#pragma once

#include <atomic>
#include <stop_token>

#include "base/time.hpp"
#include "os/windows/handle.hpp"

namespace framewire::win32 {

// An event that stays set until it is reset.
class Event {
 public:
  Event();

  HANDLE handle() const { return handle_.get(); }
  void set() const { SetEvent(handle()); }
  void reset() const { ResetEvent(handle()); }
  bool is_set() const { return WaitForSingleObject(handle(), 0) == WAIT_OBJECT_0; }

 private:
  OwnedHandle handle_;
};

// Sleeps on the thread's precise timer. Every sleep ends early on a stop. Only one thread may use a Waiter,
// but any may call interrupt().
class Waiter {
 public:
  explicit Waiter(std::stop_token stop);

  const std::stop_token& stop() const { return stop_; }
  // Whether a sleep until `deadline` would end at once.
  bool expired(TimePoint deadline) const {
    return stop_.stop_requested() || is_interrupted_ || Clock::now() >= deadline;
  }
  // Until end_interruption(), every sleep ends at once.
  void interrupt();
  void end_interruption() { is_interrupted_ = false; }

  void sleep_until(TimePoint deadline) { wait(nullptr, deadline); }
  // Sleeps until the event is set or the deadline comes, and returns whether the event is set.
  bool wait_for(const Event& event, TimePoint deadline) { return wait(&event, deadline); }

 private:
  struct Wake {
    const Event& event;
    void operator()() const { event.set(); }
  };

  bool wait(const Event* event, TimePoint deadline);

  std::stop_token stop_;
  std::atomic<bool> is_interrupted_ = false;
  Event must_wake_;
  std::stop_callback<Wake> on_stop_;
};

inline void end_interruption_of(Waiter* waiter) { waiter->end_interruption(); }
// Marks the scope that an interruption is meant to end. The interruption ends with that scope.
using Interruptible = Handle<Waiter, end_interruption_of>;

}  // namespace framewire::win32
