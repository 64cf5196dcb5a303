#pragma once

#include <xcb/shm.h>
#include <xcb/xcb.h>

#include <array>
#include <cstdlib>
#include <cstring>
#include <functional>
#include <optional>
#include <stop_token>
#include <string>
#include <string_view>

#include "base/handle.hpp"
#include "image/pixel_format.hpp"
#include "os/posix/shared_memory.hpp"
#include "os/posix/waiter.hpp"
#include "platform/linux/x11/connector.hpp"

namespace framewire::x11 {

// A reply, an event or an error.
template <typename T>
using Owned = Handle<T, std::free>;

inline int type_of(const xcb_generic_event_t& event) { return event.response_type & 0x7f; }

// The event as its own structure, or null if it is of another type.
template <typename Event>
const Event* event_as(const xcb_generic_event_t& event, int type) {
  return type_of(event) == type ? reinterpret_cast<const Event*>(&event) : nullptr;
}

// What the server offers, in the versions that we need.
struct Extensions {
  bool fixes = false;
  bool damage = false;
  bool monitors = false;    // RandR 1.5
  bool raw_motion = false;  // XInput 2.2
  bool composite = false;
  bool shape = false;
  bool client_ids = false;  // X-Resource
  bool shared_memory = false;
  bool shared_pixmaps = false;
  bool gpu = false;  // DRI3 or NVIDIA's GLX, which only a server that draws on a GPU has

  // The type numbers of the extensions' events; -1 where the extension is absent.
  int damage_event = -1;
  int cursor_event = -1;
  int screen_event = -1;
  int shape_event = -1;
};

// A connection to an X server, which frees all that we made there when it closes. Use it under a
// SigpipeGuard. A call that waits throws SourceFailure if the connection is lost, if an answer takes
// longer than the connection's timeout, or on a stop.
class Display {
 public:
  // Throws SourceFailure.
  Display(XcbConnection connection, const std::stop_token& stop);

  xcb_connection_t* get() const { return connection_.handle.get(); }
  int socket() const { return xcb_get_file_descriptor(get()); }
  xcb_window_t root() const { return screen_->root; }
  const Extensions& extensions() const { return extensions_; }

  std::uint32_t new_id() const { return xcb_generate_id(get()); }
  xcb_atom_t atom(std::string_view name) const;
  // Whether one connection made both windows.
  bool have_same_client(xcb_window_t a, xcb_window_t b) const;
  // Asks for these events of the window, beside any that were asked for before. Returns false if there is no
  // such window.
  bool add_events(xcb_window_t window, std::uint32_t mask) const;
  // Throws SourceFailure for a visual whose pixels are not colours.
  PackedFormat format_of(xcb_visualid_t visual) const;
  // The length of a row of an image of this depth.
  std::size_t row_bytes(int depth, int width) const;
  // The server can refuse although it lists the extension: in a container, or behind a proxy.
  std::optional<xcb_shm_seg_t> attach(SharedMemory& memory) const;

  // Waits for a reply; null if the server refused the request. XCB's function only gives the types, since it
  // would wait for ever.
  template <typename Reply, typename Cookie>
  Owned<Reply> reply(Reply* (* /*receive*/)(xcb_connection_t*, Cookie, xcb_generic_error_t**),
                     Cookie cookie) const {
    return Owned<Reply>(static_cast<Reply*>(wait_for_reply(cookie.sequence)));
  }
  // Waits until the server has carried out every request, and so has sent the events that the requests
  // caused.
  void sync() const;
  bool succeeded(xcb_void_cookie_t checked_request) const;
  // For a request on a window that may be gone.
  void ignore_failure(xcb_void_cookie_t checked_request) const {
    xcb_discard_reply(get(), checked_request.sequence);
  }
  void check_connection() const;
  // Sends the event to the program that has made the window.
  template <typename Event>
  void send_event(xcb_window_t window, const Event& event) const {
    // XCB always sends 32 bytes.
    std::array<char, 32> bytes{};
    std::memcpy(bytes.data(), &event, sizeof event);
    xcb_send_event(get(), 0, window, 0, bytes.data());
  }

 private:
  void* wait_for_reply(unsigned int sequence) const;
  void find_extensions();
  bool has_extension(std::string_view name) const;
  const xcb_format_t& layout_of(int depth) const;

  XcbConnection connection_;
  Waiter waiter_;
  // Once a reply has begun, XCB waits for the rest by itself. Only cutting the connection ends that wait.
  std::stop_callback<std::function<void()>> on_stop_;
  const xcb_screen_t* screen_ = nullptr;
  Extensions extensions_;
};

}  // namespace framewire::x11
