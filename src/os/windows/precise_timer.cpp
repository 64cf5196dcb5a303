#include "os/windows/precise_timer.hpp"

#include <algorithm>

#include "os/windows/handle.hpp"

namespace framewire::win32 {
namespace {

OwnedHandle make_timer() {
  constexpr DWORD kHighResolution = 2;  // since Windows 10 1803, and missing from MinGW's headers
  const HANDLE timer = CreateWaitableTimerExW(nullptr, nullptr, kHighResolution, TIMER_ALL_ACCESS);
  return OwnedHandle(timer ? timer : CreateWaitableTimerExW(nullptr, nullptr, 0, TIMER_ALL_ACCESS));
}

// The handle is not a thread_local, because MinGW runs such destructors on freed memory. With a fibre-local
// slot, Windows calls CloseHandle when the thread ends, which is safe even after our library is unloaded.
HANDLE thread_timer() {
  static const DWORD slot =
      FlsAlloc(reinterpret_cast<PFLS_CALLBACK_FUNCTION>(reinterpret_cast<void (*)()>(&CloseHandle)));
  if (const HANDLE timer = FlsGetValue(slot)) return timer;
  OwnedHandle timer = make_timer();
  return timer && FlsSetValue(slot, timer.get()) ? timer.release() : nullptr;
}

}  // namespace

HANDLE start_precise_timer(TimePoint deadline) {
  const HANDLE timer = thread_timer();
  return timer && set_timer(timer, deadline) ? timer : nullptr;
}

bool set_timer(HANDLE timer, TimePoint deadline) {
  using TimerTicks = std::chrono::duration<LONGLONG, std::ratio<1, 10'000'000>>;
  const TimePoint now = Clock::now();
  // A negative time is relative. An absolute time would follow changes to the wall clock.
  const LARGE_INTEGER due{.QuadPart = -std::chrono::ceil<TimerTicks>(std::max(deadline, now) - now).count()};
  return SetWaitableTimer(timer, &due, 0, nullptr, nullptr, FALSE) != FALSE;
}

}  // namespace framewire::win32
