#pragma once

#include "os/windows/waiter.hpp"

namespace framewire::win32 {

// Sleeps and dispatches this thread's window messages, until the event is set or the deadline comes.
inline void dispatch_messages_until(const Event& event, TimePoint deadline = kNever) {
  const HANDLE handle = event.handle();
  for (TimePoint now = Clock::now(); now < deadline; now = Clock::now()) {
    const auto left_ms = std::chrono::ceil<std::chrono::milliseconds>(deadline - now).count();
    const DWORD timeout_ms = deadline == kNever ? INFINITE : static_cast<DWORD>(left_ms);
    const DWORD woken = MsgWaitForMultipleObjectsEx(1, &handle, timeout_ms, QS_ALLINPUT, MWMO_INPUTAVAILABLE);
    if (woken != WAIT_OBJECT_0 + 1) return;
    for (MSG message; PeekMessageW(&message, nullptr, 0, 0, PM_REMOVE);) DispatchMessageW(&message);
  }
}

}  // namespace framewire::win32
