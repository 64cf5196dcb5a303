#include "platform/demo/demo_backend.hpp"

#include <atomic>
#include <utility>

#include "capture/target.hpp"
#include "os/timer.hpp"
#include "platform/demo/desktop.hpp"

namespace framewire {
namespace {

class DemoSource final : public Source {
 public:
  DemoSource(Rect area, TimePoint start, std::stop_token stop)
      : area_(area), start_(start), stop_(std::move(stop)), pool_(area.size()) {}

  std::optional<Grab> next(TimePoint deadline) override {
    // A region can lie where nothing moves, so not every tick makes a picture.
    while (wait_for_tick(is_interrupted_.exchange(false) ? Clock::now() : deadline)) {
      const Region damage = ((desktop_.advance_to(tick_) | std::exchange(unseen_, {})) & area_);
      if (!damage.empty()) return grab(damage.translated(-area_.origin()));
    }
    return std::nullopt;
  }

  void interrupt() override { is_interrupted_ = true; }

  SourceInfo info() const override { return {.refresh_hz = DemoDesktop::kHz, .wait_method = "timer"}; }

 private:
  TimePoint time_of(DemoDesktop::Tick tick) const { return start_ + std::chrono::ceil<Duration>(tick); }

  bool wait_for_tick(TimePoint deadline) {
    const TimePoint due = time_of(tick_ + DemoDesktop::Tick{1});
    while (Clock::now() < std::min(due, deadline) && !stop_.stop_requested()) {
      sleep_until(std::min(due, deadline), stop_);
    }
    const TimePoint now = Clock::now();
    if (now < due || stop_.stop_requested()) return false;
    tick_ = std::chrono::floor<DemoDesktop::Tick>(now - start_);
    return true;
  }

  Grab grab(const Region& damage) {
    pool_.add_damage(damage);
    const std::shared_ptr<Buffer> buffer = pool_.acquire();
    desktop_.paint(std::exchange(buffer->stale, {}).translated(area_.origin()), buffer->pixels,
                   area_.origin());
    Cursor cursor = desktop_.cursor();
    cursor.position = cursor.position - area_.origin();
    return {.pixels = buffer->pixels,
            .buffer = buffer,
            .damage = damage,
            .cursor = cursor,
            .time = time_of(tick_)};
  }

  Rect area_;
  Region unseen_ = area_;
  TimePoint start_;
  std::stop_token stop_;
  std::atomic<bool> is_interrupted_ = false;
  BufferPool pool_;
  DemoDesktop desktop_;
  DemoDesktop::Tick tick_{-1};
};

class DemoBackend final : public Backend {
 public:
  Traits traits() const override { return {.name = kDemoBackendName, .prompt = true, .only_by_name = true}; }

  std::vector<MonitorInfo> monitors() override {
    return {{.name = "demo",
             .area = rect_of(DemoDesktop::kSize),
             .refresh_hz = DemoDesktop::kHz,
             .primary = true}};
  }

  std::unique_ptr<Source> open(const SourceRequest& request) override {
    if (!request.options.window.empty()) {
      throw SourceFailure(SourceFailure::Kind::kNoTarget,
                          "the demo has no windows to choose; capture a region instead");
    }
    return std::make_unique<DemoSource>(select_area(monitors(), request.options).area, start_, request.stop);
  }

  std::string target() const override { return "the demo desktop"; }

 private:
  // The demo starts on a whole second, as its beep does.
  TimePoint start_ = std::chrono::floor<std::chrono::seconds>(Clock::now());
};

}  // namespace

std::unique_ptr<Backend> make_demo_backend() { return std::make_unique<DemoBackend>(); }

}  // namespace framewire
