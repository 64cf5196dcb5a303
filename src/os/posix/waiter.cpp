#include "os/posix/waiter.hpp"

#include <poll.h>
#include <sys/eventfd.h>

#include <algorithm>
#include <array>
#include <cerrno>

#include "os/system_error.hpp"

namespace framewire {
namespace {

timespec time_until(TimePoint deadline) {
  const TimePoint now = Clock::now();
  const std::chrono::nanoseconds left = std::max(deadline, now) - now;
  return {.tv_sec = left / 1s, .tv_nsec = (left % 1s).count()};
}

}  // namespace

Waiter::Waiter(const std::stop_token& stop)
    : stop_(stop),
      stop_event_(eventfd(0, EFD_CLOEXEC)),
      on_stop_(stop, [this] { eventfd_write(stop_event_.get(), 1); }) {
  if (!stop_event_) throw system_error("cannot make an event", errno);
}

bool Waiter::wait(TimePoint deadline, int descriptor, int other) const {
  std::array<pollfd, 3> watched{
      {{stop_event_.get(), POLLIN, 0}, {descriptor, POLLIN, 0}, {other, POLLIN, 0}}};
  for (;;) {
    const timespec left = time_until(deadline);
    const int ready = ppoll(watched.data(), watched.size(), deadline == kNever ? nullptr : &left, nullptr);
    if (ready >= 0) return ready > 0 && watched[0].revents == 0;
    if (errno != EINTR) throw system_error("cannot wait for the display", errno);
  }
}

}  // namespace framewire
