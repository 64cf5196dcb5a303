// GDI works everywhere but reports no changes, so this backend takes whole pictures on a timer and compares
// them.

#include "platform/windows/gdi/gdi.hpp"

#include <optional>

#include "os/windows/waiter.hpp"
#include "platform/windows/common/desktop.hpp"
#include "platform/windows/common/dib.hpp"
#include "platform/windows/common/failure.hpp"
#include "platform/windows/common/input_desktop.hpp"
#include "platform/windows/common/pointer.hpp"
#include "platform/windows/common/top_level.hpp"
#include "platform/windows/common/windows_backend.hpp"

namespace framewire::win32 {
namespace {

// A picture costs milliseconds even if nothing changed, so a still screen is looked at less often.
constexpr Duration kStillAfter = 1s;
constexpr Duration kStillPeriod = 100ms;
constexpr Duration kDesktopCheckPeriod = 500ms;

// What a GdiSource takes pictures of: a window, or else an area of the desktop.
struct Subject {
  HWND window = nullptr;
  Rect area;
  MonitorLayout layout = monitor_layout();
  double refresh_hz = 0;
};

struct Shot {
  std::unique_ptr<Dib> dib;
  ImageView pixels;  // the wanted area of `dib`
};

class GdiSource : public Source {
 public:
  GdiSource(const SourceRequest& request, Subject subject)
      : options_(request.options),
        subject_(std::move(subject)),
        period_(frame_period(options_, subject_.refresh_hz)),
        waiter_(request.stop) {}

  std::optional<Grab> next(TimePoint deadline) override {
    const Interruptible interruptible(&waiter_);
    const PhysicalPixels physical;
    for (;;) {
      const TimePoint now = Clock::now();
      if (now >= desktop_check_due_) check_desktop(now);
      Region damage = now >= shot_due_ ? shoot(now) : Region();
      if (!damage.empty()) check_layout();
      const Cursor cursor = read_cursor();
      if (!damage.empty() || cursor != cursor_) {
        cursor_ = cursor;
        last_change_ = shot_due_ = now;
        return Grab{.pixels = newest_.pixels, .damage = std::move(damage), .cursor = cursor, .time = now};
      }
      // Even if a picture takes longer than a frame, the thread rests for half a frame, which leaves time for
      // other programs.
      waiter_.sleep_until(std::min(deadline, std::max(now + period_, Clock::now() + period_ / 2)));
      if (waiter_.expired(deadline)) return std::nullopt;
    }
  }

  void interrupt() override { waiter_.interrupt(); }

  void catch_up(const Deliver& deliver) override {
    shot_due_ = {};
    Source::catch_up(deliver);
  }

  SourceInfo info() const override { return {subject_.refresh_hz, "timer"}; }

 private:
  // GDI reports no error when the desktop changes under it, and goes on copying black or stale pixels.
  void check_desktop(TimePoint now) {
    desktop_check_due_ = now + kDesktopCheckPeriod;
    attach_input_desktop();
    check_layout();
    if (fastest_refresh_hz(list_monitors(), subject_.area) != subject_.refresh_hz) throw monitors_changed();
  }

  // When a monitor is unplugged, another may move into its place.
  void check_layout() const {
    if (!subject_.window && monitor_layout() != subject_.layout) throw monitors_changed();
  }

  Region shoot(TimePoint now) {
    if (now - last_change_ > kStillAfter) shot_due_ = now + kStillPeriod;
    std::swap(newest_, previous_);
    subject_.window ? shoot_window() : shoot_area();
    if (previous_.pixels.size != newest_.pixels.size) return newest_.pixels.bounds();
    return compare_tiles(previous_.pixels, newest_.pixels);
  }

  void shoot_area() {
    Dib& dib = Dib::resize(newest_.dib, subject_.area.size());
    dib.copy_from(nullptr, subject_.area.origin());
    newest_.pixels = dib.pixels();
  }

  void shoot_window() {
    check_window(subject_.window);
    const Rect whole = outer_area(subject_.window);
    const Rect visible = intersection(window_area(subject_.window), whole);
    if (visible.empty() || !is_valid(whole.size())) {
      throw SourceFailure(Kind::kLost, "the window is moving or too large; capture restarts by itself");
    }
    subject_.area = translated(select_region(visible.size(), options_), visible.origin());

    Dib& dib = Dib::resize(newest_.dib, whole.size());
    dib.draw_window(subject_.window);
    const MutableImageView picture = dib.pixels().crop(translated(subject_.area, -whole.origin()));
    for (const HWND popup : popups_of(subject_.window)) draw_popup(popup, picture);
    newest_.pixels = picture;
  }

  void draw_popup(HWND popup, MutableImageView picture) {
    const Rect whole = outer_area(popup);
    const Rect part = intersection(intersection(window_area(popup), whole), subject_.area);
    if (part.empty() || !is_valid(whole.size())) return;
    Dib& dib = Dib::resize(popup_dib_, whole.size());
    try {
      dib.draw_window(popup);
    } catch (const CallFailure&) {
      if (IsWindow(popup)) throw;
      return;  // the popup has just closed
    }
    copy_pixels(dib.pixels().crop(translated(part, -whole.origin())),
                picture.crop(translated(part, -subject_.area.origin())));
  }

  Cursor read_cursor() {
    if (options_.cursor == CursorMode::kHidden) return {};
    return if_within(pointer_.read(subject_.area.origin()), subject_.area.size());
  }

  CaptureOptions options_;
  Subject subject_;
  Duration period_;
  Waiter waiter_;
  Shot newest_;
  Shot previous_;
  std::unique_ptr<Dib> popup_dib_;
  SystemPointer pointer_;
  Cursor cursor_;
  TimePoint last_change_ = Clock::now();
  TimePoint shot_due_;
  TimePoint desktop_check_due_ = Clock::now() + kDesktopCheckPeriod;
};

class GdiBackend : public WindowsBackend {
 public:
  using WindowsBackend::WindowsBackend;

  Traits traits() const override { return {.name = "gdi", .prompt = true}; }
  std::vector<MonitorInfo> monitors() override { return list_monitors(); }

  std::unique_ptr<Source> open(const SourceRequest& request) override {
    const PhysicalPixels physical;
    attach_input_desktop();
    Subject subject;
    const std::vector<MonitorInfo> monitors = list_monitors();
    if (request.options.window.empty()) {
      const DesktopArea selected = memory().area(monitors, request.options);
      subject.area = selected.area;
      subject.refresh_hz = selected.refresh_hz;
    } else {
      subject.window = memory().window(request.options.window);
      const Rect area = window_area(subject.window);
      subject.area = translated(select_region(area.size(), request.options), area.origin());
      subject.refresh_hz = fastest_refresh_hz(monitors, subject.area);
    }
    return std::make_unique<GdiSource>(request, std::move(subject));
  }
};

}  // namespace

std::unique_ptr<Backend> make_gdi_backend(BackendParts parts) {
  return std::make_unique<GdiBackend>(std::move(parts));
}

}  // namespace framewire::win32
