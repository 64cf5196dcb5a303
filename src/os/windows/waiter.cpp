#include "os/windows/waiter.hpp"

#include "os/system_error.hpp"
#include "os/windows/precise_timer.hpp"

namespace framewire::win32 {
namespace {

Error last_error_of(std::string_view call) { return system_error(call, static_cast<int>(GetLastError())); }

}  // namespace

Event::Event() : handle_(CreateEventW(nullptr, TRUE, FALSE, nullptr)) {
  if (!handle_) throw last_error_of("CreateEvent");
}

Waiter::Waiter(std::stop_token stop) : stop_(std::move(stop)), on_stop_(stop_, Wake{must_wake_}) {}

void Waiter::interrupt() {
  is_interrupted_ = true;
  must_wake_.set();
}

bool Waiter::wait(const Event* event, TimePoint deadline) {
  while (!expired(deadline)) {
    const HANDLE timer = start_precise_timer(deadline);
    if (!timer) throw last_error_of("starting a timer");
    const HANDLE handles[] = {must_wake_.handle(), timer, event ? event->handle() : nullptr};
    const DWORD woken = WaitForMultipleObjects(event ? 3 : 2, handles, FALSE, INFINITE);
    if (woken == WAIT_FAILED) throw last_error_of("WaitForMultipleObjects");
    if (woken == WAIT_OBJECT_0 + 2) return true;
    // expired() goes by the flag and the stop, which are set before the event is.
    if (woken == WAIT_OBJECT_0) must_wake_.reset();
  }
  return event && event->is_set();
}

}  // namespace framewire::win32
