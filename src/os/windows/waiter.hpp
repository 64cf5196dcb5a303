#pragma once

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

// Sleeps on the thread's precise timer. Every sleep ends early on a stop. Only one thread may use a Waiter.
class Waiter {
 public:
  explicit Waiter(std::stop_token stop);

  const std::stop_token& stop() const { return stop_; }
  // Whether a sleep until `deadline` would end at once.
  bool expired(TimePoint deadline) const { return stop_.stop_requested() || Clock::now() >= deadline; }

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
  Event stopped_;
  std::stop_callback<Wake> on_stop_;
};

}  // namespace framewire::win32
