#include "capture/windows/backends.hpp"

#include <optional>

#include "os/timer.hpp"
#include "os/windows/waiter.hpp"

namespace framewire {
namespace {

class TimerAlarm : public Timer {
 public:
  void sleep_until(TimePoint deadline, const std::stop_token& stop) override {
    if (!waiter_ || waiter_->stop() != stop) waiter_.emplace(stop);
    waiter_->sleep_until(deadline);
  }

 private:
  std::optional<win32::Waiter> waiter_;
};

}  // namespace

std::unique_ptr<Timer> make_precise_alarm() { return std::make_unique<TimerAlarm>(); }

Backends platform_backends(const CaptureOptions& options) {
  const auto memory = std::make_shared<win32::TargetMemory>();
  Backends backends;
  backends.push_back(win32::make_dxgi_backend(memory, !options.window.empty()));
  backends.push_back(win32::make_wgc_backend(memory));
  backends.push_back(win32::make_gdi_backend(memory));
  return backends;
}

}  // namespace framewire
