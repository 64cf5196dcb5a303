#pragma once

#include <xcb/shm.h>
#include <xcb/xcb.h>

#include <cstdlib>
#include <functional>
#include <optional>
#include <stop_token>
#include <string>
#include <string_view>

#include "base/handle.hpp"
#include "image/pixel_format.hpp"
#include "os/posix/shared_memory.hpp"

namespace framewire::x11 {

// A reply, an event or an error.
template <typename T>
using Owned = Handle<T, std::free>;

inline int type_of(const xcb_generic_event_t& event) { return event.response_type & 0x7f; }

// What the server offers, in the versions that we need.
struct Extensions {
  bool fixes = false;
  bool damage = false;
  bool monitors = false;    // RandR 1.5
  bool raw_motion = false;  // XInput 2.2
  bool composite = false;
  bool shared_memory = false;
  bool shared_pixmaps = false;

  // How their events are told apart; -1 where there is none.
  int damage_event = -1;
  int cursor_event = -1;
  int screen_event = -1;
};

// A connection to an X server, which frees all that we made there when it closes. Use it under a
// SigpipeGuard. A stop cuts the connection, so that no call hangs on a frozen server.
class Display {
 public:
  // Throws SourceFailure.
  Display(const std::string& name, const std::stop_token& stop);

  xcb_connection_t* get() const { return connection_.get(); }
  xcb_window_t root() const { return screen_->root; }
  const Extensions& extensions() const { return extensions_; }

  std::uint32_t new_id() const { return xcb_generate_id(get()); }
  xcb_atom_t atom(std::string_view name) const;
  // Asks for these events as well. False if there is no such window.
  bool add_events(xcb_window_t window, std::uint32_t mask) const;
  // Throws SourceFailure for a visual whose pixels are not colours.
  PackedFormat format_of(xcb_visualid_t visual) const;
  // The length of a row of an image of this depth.
  std::size_t row_bytes(int depth, int width) const;
  // The server can refuse although it lists the extension: in a container, or behind a proxy.
  std::optional<xcb_shm_seg_t> attach(SharedMemory& memory) const;

  // Waits for a reply; null if the server refused the request. These three throw once the connection is lost.
  template <typename Reply, typename Cookie>
  Owned<Reply> reply(Reply* (*receive)(xcb_connection_t*, Cookie, xcb_generic_error_t**),
                     Cookie cookie) const {
    xcb_generic_error_t* error = nullptr;
    Owned<Reply> result(receive(get(), cookie, &error));
    std::free(error);
    if (!result) check_connection();
    return result;
  }
  bool succeeded(xcb_void_cookie_t checked_request) const;
  void check_connection() const;

 private:
  void find_extensions();
  const xcb_format_t& layout_of(int depth) const;

  std::string name_;
  int screen_number_ = 0;
  Handle<xcb_connection_t, xcb_disconnect> connection_;
  std::stop_callback<std::function<void()>> on_stop_;
  const xcb_screen_t* screen_ = nullptr;
  Extensions extensions_;
};

}  // namespace framewire::x11
