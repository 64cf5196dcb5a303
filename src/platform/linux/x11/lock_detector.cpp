#include "platform/linux/x11/lock_detector.hpp"

#include <algorithm>
#include <set>

#include "image/region.hpp"
#include "os/posix/sigpipe.hpp"
#include "platform/linux/common/locker_processes.hpp"
#include "platform/linux/common/look_schedule.hpp"
#include "platform/linux/x11/grab_probes.hpp"
#include "platform/linux/x11/screen.hpp"
#include "platform/linux/x11/window_tree.hpp"

namespace framewire::x11 {
namespace {

// ":0" and ":0.0" are one server.
std::string_view without_screen(std::string_view display_name) {
  return display_name.substr(0, display_name.find('.', display_name.rfind(':')));
}

class LockerWindowDetector final : public LockDetector {
 public:
  LockerWindowDetector(XcbConnection connection, const std::stop_token& stop)
      : display_name_(connection.display_name), display_(std::move(connection), stop), waiter_(stop) {
    display_.add_events(display_.root(), XCB_EVENT_MASK_SUBSTRUCTURE_NOTIFY | XCB_EVENT_MASK_FOCUS_CHANGE);
  }

  bool is_locked() override {
    const bool has_grab = is_grabbed(display_, Device::kKeyboard, unmapped_window_);
    has_grab ? find_locker_windows() : locker_windows_.clear();
    is_locked_ = has_grab && (!locker_windows_.empty() || runs_transparent_locker());
    return is_locked_;
  }

  void wait_for_change() override {
    const TimePoint due = schedule_.next_look(Clock::now(), is_locked_);
    do {
      // A window that is dragged sends events at the monitor's rate, so they are read in batches.
      waiter_.wait(Clock::now() + LookSchedule::kShortestInterval);
      if (read_hint()) return schedule_.note_hint(Clock::now());
    } while (Clock::now() < due && waiter_.wait(due, display_.socket()));
  }

 private:
  bool read_hint() const {
    bool has_hint = false;
    while (const Owned<xcb_generic_event_t> event{xcb_poll_for_event(display_.get())}) {
      has_hint = has_hint || type_of(*event) != XCB_CONFIGURE_NOTIFY;
    }
    display_.check_connection();
    return has_hint;
  }

  void find_locker_windows() {
    const bool has_manager =
        !id_list(display_, display_.root(), display_.atom("_NET_SUPPORTING_WM_CHECK")).empty();
    const std::vector<MonitorInfo> monitors = list_monitors(display_);
    std::set<xcb_window_t> candidates;
    Region covered;
    for (const StackedWindow& window : stacked_windows(display_)) {
      // A game bypasses the window manager only where there is none, and unlike a locker it can be closed.
      if (!window.override_redirect || (!has_manager && can_be_closed(window.id))) continue;
      covered |= window.area;
      // Notifications and docks outlast a lock, so only the large windows are the locker's.
      const auto is_filled = [&](const MonitorInfo& monitor) {
        return 2 * area(window.area) >= area(monitor.area);
      };
      if (locker_windows_.contains(window.id) || std::ranges::any_of(monitors, is_filled))
        candidates.insert(window.id);
    }
    const auto is_covered = [&](const MonitorInfo& monitor) { return covered.covers(monitor.area); };
    if (std::ranges::all_of(monitors, is_covered)) {
      locker_windows_ = std::move(candidates);
    } else {
      // A monitor that is plugged in during a lock is covered late, or never.
      std::erase_if(locker_windows_, [&](xcb_window_t window) { return !candidates.contains(window); });
    }
  }

  bool can_be_closed(xcb_window_t window) const {
    const auto protocols = id_list(display_, window, display_.atom("WM_PROTOCOLS"));
    return std::ranges::count(protocols, display_.atom("WM_DELETE_WINDOW")) > 0;
  }

  // xtrlock leaves the screen on show, and xsecurelock draws on the compositor's overlay, which no list
  // holds.
  bool runs_transparent_locker() const {
    return is_locker_running([this](const Environment& variable) {
      return without_screen(variable("DISPLAY")) == without_screen(display_name_);
    });
  }

  const SigpipeGuard guard_;
  std::string display_name_;
  Display display_;
  Waiter waiter_;
  xcb_window_t unmapped_window_ = make_unmapped_window(display_);
  std::set<xcb_window_t> locker_windows_;  // that have covered every monitor, and are still on show
  LookSchedule schedule_;
  bool is_locked_ = false;
};

}  // namespace

MakeLockDetector lock_detector_maker(const std::string& display_name) {
  return [connector = std::make_shared<Connector>(display_name)](const std::stop_token& stop) {
    return std::make_unique<LockerWindowDetector>(connector->connect(stop), stop);
  };
}

}  // namespace framewire::x11
