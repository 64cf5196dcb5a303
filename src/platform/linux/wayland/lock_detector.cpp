#include "platform/linux/wayland/lock_detector.hpp"

#include <dlfcn.h>
#include <sys/inotify.h>
#include <unistd.h>
#include <wayland-client-core.h>

#include <array>
#include <filesystem>

#include "os/posix/waiter.hpp"
#include "platform/linux/common/locker_processes.hpp"
#include "platform/linux/common/look_schedule.hpp"

namespace framewire::wayland {
namespace {

// Linux announces new processes only to root, and listing them all is too costly to do often. But a Wayland
// program opens libwayland-client as it starts, and any user may watch that file.
Descriptor watch_starting_programs() {
  Descriptor events(inotify_init1(IN_CLOEXEC | IN_NONBLOCK));
  Dl_info library{};
  if (dladdr(reinterpret_cast<void*>(&wl_display_connect), &library) != 0) {
    inotify_add_watch(events.get(), library.dli_fname, IN_OPEN);
  }
  return events;
}

class LockerProcessDetector final : public LockDetector {
 public:
  LockerProcessDetector(std::filesystem::path socket_path, const std::stop_token& stop)
      : socket_path_(std::move(socket_path)), waiter_(stop) {}

  bool is_locked() override {
    is_locked_ = is_locker_running([this](const Environment& variable) {
      std::error_code missing;
      return std::filesystem::weakly_canonical(wayland_socket_path(variable), missing) ==
             weakly_canonical(socket_path_, missing);
    });
    return is_locked_;
  }

  void wait_for_change() override {
    // A locker with its own copy of the library gives no hint.
    const TimePoint now = Clock::now();
    const TimePoint due =
        std::min(schedule_.next_look(now, is_locked_), now + LookSchedule::kLongestInterval);
    // Many programs that start together cause one look.
    waiter_.wait(now + LookSchedule::kShortestInterval);
    if (!waiter_.wait(due, starting_programs_.get())) return;
    for (std::array<char, 4096> events{}; read(starting_programs_.get(), events.data(), events.size()) > 0;)
      continue;
    schedule_.note_hint(Clock::now());
  }

 private:
  std::filesystem::path socket_path_;
  Waiter waiter_;
  Descriptor starting_programs_ = watch_starting_programs();
  LookSchedule schedule_;
  bool is_locked_ = false;
};

}  // namespace

std::unique_ptr<LockDetector> make_lock_detector(const std::string& socket_path,
                                                 const std::stop_token& stop) {
  return std::make_unique<LockerProcessDetector>(socket_path, stop);
}

}  // namespace framewire::wayland
