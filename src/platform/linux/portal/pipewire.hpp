#pragma once

#include <pipewire/pipewire.h>

#include <memory>

#include "os/posix/descriptor.hpp"
#include "platform/linux/common/library.hpp"

namespace framewire::portal {

struct PipeWire : Library {
  PipeWire() : Library("PipeWire", {"libpipewire-0.3.so.0"}) {}

  FRAMEWIRE_IMPORT(pw_init);
  FRAMEWIRE_IMPORT(pw_thread_loop_new);
  FRAMEWIRE_IMPORT(pw_thread_loop_destroy);
  FRAMEWIRE_IMPORT(pw_thread_loop_get_loop);
  FRAMEWIRE_IMPORT(pw_thread_loop_start);
  FRAMEWIRE_IMPORT(pw_thread_loop_stop);
  FRAMEWIRE_IMPORT(pw_thread_loop_lock);
  FRAMEWIRE_IMPORT(pw_thread_loop_unlock);
  FRAMEWIRE_IMPORT(pw_context_new);
  FRAMEWIRE_IMPORT(pw_context_destroy);
  FRAMEWIRE_IMPORT(pw_context_connect_fd);
  FRAMEWIRE_IMPORT(pw_properties_new);
  FRAMEWIRE_IMPORT(pw_stream_new);
  FRAMEWIRE_IMPORT(pw_stream_destroy);
  FRAMEWIRE_IMPORT(pw_stream_add_listener);
  FRAMEWIRE_IMPORT(pw_stream_connect);
  FRAMEWIRE_IMPORT(pw_stream_update_params);
  FRAMEWIRE_IMPORT(pw_stream_set_active);
  FRAMEWIRE_IMPORT(pw_stream_dequeue_buffer);
  FRAMEWIRE_IMPORT(pw_stream_queue_buffer);
};

// A connection to PipeWire, and the thread that runs its callbacks. Throws SourceFailure.
class Remote {
 public:
  explicit Remote(const Descriptor& socket);

  const PipeWire& api() const { return api_; }
  pw_core* core() const { return core_; }

  // The owner starts the thread once it has added its listeners, and stops the thread before the listeners
  // go.
  void start();
  void stop() { api_.pw_thread_loop_stop(thread_.get()); }
  // The thread holds this lock in every callback.
  void lock() { api_.pw_thread_loop_lock(thread_.get()); }
  void unlock() { api_.pw_thread_loop_unlock(thread_.get()); }

  template <typename T>
  static std::shared_ptr<T> own(T* object, void (*destroy)(T*)) {
    if (!object) throw unavailable("PipeWire's client library cannot start: check its installation");
    return {object, destroy};
  }

 private:
  PipeWire api_;
  std::shared_ptr<pw_thread_loop> thread_;
  std::shared_ptr<pw_context> context_;
  pw_core* core_ = nullptr;  // The context owns it, and it owns its proxies.
};

}  // namespace framewire::portal
