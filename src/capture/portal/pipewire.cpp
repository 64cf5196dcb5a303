#include "capture/portal/pipewire.hpp"

#include <fcntl.h>
#include <sys/eventfd.h>

namespace framewire::portal {

Remote::Remote(const Descriptor& socket) : event_(eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK)) {
  if (!event_) throw system_failure("cannot make an event");
  api_.pw_init(nullptr, nullptr);
  thread_ = own(api_.pw_thread_loop_new("framewire", nullptr), api_.pw_thread_loop_destroy);
  context_ = own(api_.pw_context_new(loop(), nullptr, 0), api_.pw_context_destroy);
  core_ = api_.pw_context_connect_fd(context_.get(), fcntl(socket.get(), F_DUPFD_CLOEXEC, 0), nullptr, 0);
  if (!core_) throw lost("cannot connect to PipeWire");
}

void Remote::start() {
  if (api_.pw_thread_loop_start(thread_.get()) < 0) throw lost("cannot start PipeWire's thread");
}

void Remote::announce() { eventfd_write(event_.get(), 1); }

bool Remote::take_announcement() {
  eventfd_t count = 0;
  return eventfd_read(event_.get(), &count) == 0;
}

}  // namespace framewire::portal
