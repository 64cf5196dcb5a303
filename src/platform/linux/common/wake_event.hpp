#pragma once

#include <sys/eventfd.h>

#include "os/posix/descriptor.hpp"
#include "platform/linux/common/failure.hpp"

namespace framewire {

// Lets one thread wake another that sleeps on descriptors. Its constructor throws SourceFailure.
class WakeEvent {
 public:
  WakeEvent() {
    if (!event_) throw system_failure("cannot make an event");
  }

  // The descriptor is readable from set() until take(), which tells whether the event was set.
  int descriptor() const { return event_.get(); }
  void set() const { eventfd_write(event_.get(), 1); }
  bool take() const {
    eventfd_t count = 0;
    return eventfd_read(event_.get(), &count) == 0;
  }

 private:
  Descriptor event_{eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK)};
};

}  // namespace framewire
