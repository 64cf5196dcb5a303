#include "os/windows/waiter.hpp"

#include "os/system_error.hpp"

namespace framewire::win32 {
namespace {

Error last_error_of(std::string_view call) { return system_error(call, static_cast<int>(GetLastError())); }

OwnedHandle make_timer() {
  constexpr DWORD kHighResolution = 2;  // since Windows 10 1803, and missing from MinGW's headers
  for (const DWORD flags : {kHighResolution, DWORD{0}}) {
    if (HANDLE timer = CreateWaitableTimerExW(nullptr, nullptr, flags, TIMER_ALL_ACCESS)) {
      return OwnedHandle(timer);
    }
  }
  throw last_error_of("CreateWaitableTimerEx");
}

}  // namespace

Event::Event() : handle_(CreateEventW(nullptr, TRUE, FALSE, nullptr)) {
  if (!handle_) throw last_error_of("CreateEvent");
}

Waiter::Waiter(std::stop_token stop)
    : stop_(std::move(stop)), timer_(make_timer()), on_stop_(stop_, Wake{stopped_}) {}

bool Waiter::wait(const Event* event, TimePoint deadline) {
  using TimerTicks = std::chrono::duration<LONGLONG, std::ratio<1, 10'000'000>>;
  while (!expired(deadline)) {
    // Negative means relative; an absolute time would follow changes to the wall clock.
    const LARGE_INTEGER due{.QuadPart = -std::chrono::ceil<TimerTicks>(deadline - Clock::now()).count()};
    if (due.QuadPart >= 0) break;
    if (!SetWaitableTimer(timer_.get(), &due, 0, nullptr, nullptr, FALSE)) {
      throw last_error_of("SetWaitableTimer");
    }
    const HANDLE handles[] = {stopped_.handle(), timer_.get(), event ? event->handle() : nullptr};
    const DWORD woken = WaitForMultipleObjects(event ? 3 : 2, handles, FALSE, INFINITE);
    if (woken == WAIT_FAILED) throw last_error_of("WaitForMultipleObjects");
    if (woken == WAIT_OBJECT_0 + 2) return true;
  }
  return event && event->is_set();
}

}  // namespace framewire::win32
