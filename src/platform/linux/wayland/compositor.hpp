#pragma once

#include <wayland-client.h>

#include <map>
#include <memory>
#include <stop_token>
#include <string>
#include <vector>

#include "base/handle.hpp"
#include "framewire/capture.hpp"
#include "image/raw_picture.hpp"
#include "os/posix/waiter.hpp"
#include "platform/linux/common/heartbeat.hpp"

struct zxdg_output_manager_v1;
struct zxdg_output_v1;

namespace framewire::wayland {

// The scanner's destructors are static functions, which must not be part of a type in a header.
template <typename T>
struct Destroyer {
  void (*destroy)(T*) = nullptr;
  void operator()(T* object) const { destroy(object); }
};

// Owns a protocol object.
template <typename T>
using Proxy = std::unique_ptr<T, Destroyer<T>>;

template <typename T>
Proxy<T> own(T* object, void (*destroy)(T*)) {
  return Proxy<T>(object, {destroy});
}

// A connection to a compositor, and what the compositor says of its outputs. Every method throws
// SourceFailure.
class Compositor {
 public:
  struct Output {
    std::uint32_t global = 0;
    Proxy<wl_output> proxy;
    Proxy<zxdg_output_v1> layout;

    std::string name;
    Size mode;
    double refresh_hz = 0;
    Orientation orientation;
    Point logical_origin;
    Size logical_size;
  };

  Compositor(const std::string& socket_path, const std::stop_token& stop,
             Duration answer_timeout = Heartbeat::kTimeout);
  Compositor(const Compositor&) = delete;
  Compositor& operator=(const Compositor&) = delete;

  wl_shm* shm() const { return shm_.get(); }
  bool offers(const wl_interface& interface, std::uint32_t version = 1) const;
  // Throws if the compositor does not offer the interface.
  template <typename T>
  Proxy<T> bind(const wl_interface& interface, std::uint32_t version, void (*destroy)(T*)) const {
    return own(static_cast<T*>(bind_global(interface, version)), destroy);
  }

  // outputs() and monitors() are in the same order.
  const std::vector<Output>& outputs() const { return outputs_; }
  std::vector<MonitorInfo> monitors() const;
  // Whether an output has come, gone or changed since the connection was made.
  bool outputs_changed() const { return outputs_changed_; }

  void flush();
  // Sleeps for events and handles them. False at the deadline or on a stop. Throws if the compositor has
  // gone, or stopped answering.
  bool dispatch(TimePoint deadline);
  // Waits until the compositor has handled all requests.
  void sync();
  // Ends a dispatch() on another thread, by asking the compositor for an answer.
  void wake();

 private:
  struct Global {
    std::uint32_t name = 0;
    std::uint32_t version = 0;
  };

  void* bind_global(const wl_interface& interface, std::uint32_t version) const;
  void add_global(std::uint32_t global, std::string_view interface, std::uint32_t version);
  void watch(Output& output);
  template <typename T>
  void update(T& field, const T& value);
  Output& output_of(const void* proxy);

  Waiter waiter_;
  Handle<wl_display, wl_display_disconnect> display_;
  Proxy<wl_registry> registry_;
  std::map<std::string, Global> globals_;  // by interface, but for the outputs
  Heartbeat heartbeat_;
  Proxy<wl_shm> shm_;
  Proxy<zxdg_output_manager_v1> layouts_;
  std::vector<Output> outputs_;
  bool watching_ = false;   // The list of outputs is complete.
  bool connected_ = false;  // So is all that we know of them.
  bool outputs_changed_ = false;
};

}  // namespace framewire::wayland
