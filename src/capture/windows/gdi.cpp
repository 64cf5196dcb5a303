// GDI works everywhere but reports no changes, so it takes whole pictures on a timer and compares them.

#include <optional>

#include "capture/windows/backends.hpp"
#include "capture/windows/desktop.hpp"
#include "capture/windows/dib.hpp"
#include "capture/windows/failure.hpp"
#include "capture/windows/pointer.hpp"
#include "os/windows/waiter.hpp"

namespace framewire::win32 {
namespace {

// A picture costs milliseconds even if nothing changed, so a still screen is looked at less often.
constexpr Duration kStillAfter = 1s;
constexpr Duration kStillPeriod = 100ms;
constexpr Duration kDesktopCheckPeriod = 500ms;

// What a GdiSource takes pictures of: a window, or else an area of these monitors.
struct Subject {
  HWND window = nullptr;
  Rect area;
  std::vector<MonitorInfo> monitors;
  double refresh_hz = 0;
};

struct Shot {
  std::unique_ptr<Dib> dib;
  ImageView pixels;  // the wanted part of it

  Dib& resize(Size size) {
    if (!dib || dib->pixels().size != size) dib = std::make_unique<Dib>(size);
    return *dib;
  }
};

class GdiSource : public Source {
 public:
  GdiSource(const SourceRequest& request, Subject subject)
      : options_(request.options),
        subject_(std::move(subject)),
        period_(frame_period(options_, subject_.refresh_hz)),
        waiter_(request.stop) {}

  std::optional<Grab> next(TimePoint deadline) override {
    const PhysicalPixels physical;
    for (;;) {
      const TimePoint now = Clock::now();
      if (now >= desktop_check_due_) check_desktop(now);
      Region damage = now >= shot_due_ ? shoot(now) : Region();
      const Cursor cursor = read_cursor();
      if (!damage.empty() || cursor != cursor_) {
        cursor_ = cursor;
        last_change_ = shot_due_ = now;
        return Grab{.pixels = newest_.pixels, .damage = std::move(damage), .cursor = cursor, .time = now};
      }
      waiter_.sleep_until(std::min(deadline, std::max(now + period_, Clock::now() + period_ / 2)));
      if (waiter_.expired(deadline)) return std::nullopt;
    }
  }

  SourceInfo info() const override { return {subject_.refresh_hz, "timer"}; }

 private:
  // GDI goes on copying black or stale pixels from a desktop that has changed under it.
  void check_desktop(TimePoint now) {
    desktop_check_due_ = now + kDesktopCheckPeriod;
    attach_input_desktop();
    if (!subject_.window &&
        !std::ranges::equal(list_monitors(), subject_.monitors, {}, &MonitorInfo::area, &MonitorInfo::area)) {
      throw SourceFailure(Kind::kLost, "the monitors changed; capture restarts by itself");
    }
  }

  Region shoot(TimePoint now) {
    if (now - last_change_ > kStillAfter) shot_due_ = now + kStillPeriod;
    std::swap(newest_, previous_);
    subject_.window ? shoot_window() : shoot_area();
    if (previous_.pixels.size != newest_.pixels.size) return newest_.pixels.bounds();
    return compare_tiles(previous_.pixels, newest_.pixels);
  }

  void shoot_area() {
    Dib& dib = newest_.resize(subject_.area.size());
    dib.copy_from(nullptr, subject_.area.origin());
    newest_.pixels = dib.pixels();
  }

  void shoot_window() {
    check_window(subject_.window);
    RECT outer{};
    GetWindowRect(subject_.window, &outer);
    const Rect whole = to_rect(outer);
    const Rect visible = intersection(window_area(subject_.window), whole);
    if (visible.empty() || !is_valid(whole.size())) {
      throw SourceFailure(Kind::kLost, "the window is moving or too large; capture restarts by itself");
    }
    subject_.area = translated(select_region(visible.size(), options_), visible.origin());

    Dib& dib = newest_.resize(whole.size());
    if (!dib.print(subject_.window)) dib.copy_from(subject_.window, {});
    newest_.pixels = dib.pixels().crop(translated(subject_.area, -whole.origin()));
  }

  Cursor read_cursor() {
    if (options_.cursor == CursorMode::kHidden) return {};
    return if_within(pointer_.read(subject_.area.origin()), subject_.area.size());
  }

  CaptureOptions options_;
  Subject subject_;
  Duration period_;
  Waiter waiter_;
  Owned<HANDLE> awake_ = keep_display_awake();
  Shot newest_;
  Shot previous_;
  SystemPointer pointer_;
  Cursor cursor_;
  TimePoint last_change_ = Clock::now();
  TimePoint shot_due_;
  TimePoint desktop_check_due_ = Clock::now() + kDesktopCheckPeriod;
};

class GdiBackend : public Backend {
 public:
  explicit GdiBackend(std::shared_ptr<TargetMemory> memory) : memory_(std::move(memory)) {}

  Traits traits() const override { return {.name = "gdi", .prompt = true}; }
  std::string target() const override { return memory_->description(); }
  std::vector<MonitorInfo> monitors() override { return list_monitors(); }
  std::vector<WindowInfo> windows() override { return list_windows(); }

  std::unique_ptr<Source> open(const SourceRequest& request) override {
    const PhysicalPixels physical;
    attach_input_desktop();
    Subject subject{.monitors = list_monitors()};
    if (request.options.window.empty()) {
      const DesktopArea selected = memory_->area(subject.monitors, request.options);
      subject.area = selected.area;
      subject.refresh_hz = selected.refresh_hz;
    } else {
      subject.window = memory_->window(request.options.window);
      subject.area = window_area(subject.window);
      select_region(subject.area.size(), request.options);
      subject.refresh_hz = fastest_refresh_hz(subject.monitors, subject.area);
    }
    return std::make_unique<GdiSource>(request, std::move(subject));
  }

 private:
  std::shared_ptr<TargetMemory> memory_;
};

}  // namespace

std::unique_ptr<Backend> make_gdi_backend(std::shared_ptr<TargetMemory> memory) {
  return std::make_unique<GdiBackend>(std::move(memory));
}

}  // namespace framewire::win32
