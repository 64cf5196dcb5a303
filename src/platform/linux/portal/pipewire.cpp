#include "platform/linux/portal/pipewire.hpp"

#include <fcntl.h>

namespace framewire::portal {

Remote::Remote(const Descriptor& socket) {
  api_.pw_init(nullptr, nullptr);
  thread_ = own(api_.pw_thread_loop_new("framewire", nullptr), api_.pw_thread_loop_destroy);
  context_ = own(api_.pw_context_new(api_.pw_thread_loop_get_loop(thread_.get()), nullptr, 0),
                 api_.pw_context_destroy);
  core_ = api_.pw_context_connect_fd(context_.get(), fcntl(socket.get(), F_DUPFD_CLOEXEC, 0), nullptr, 0);
  if (!core_) throw lost("cannot connect to PipeWire");
}

void Remote::start() {
  if (api_.pw_thread_loop_start(thread_.get()) < 0) throw lost("cannot start PipeWire's thread");
}

}  // namespace framewire::portal
