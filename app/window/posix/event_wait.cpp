#include "app/window/event_wait.hpp"

#include <SDL.h>
#include <SDL_syswm.h>
#include <poll.h>
#include <sys/eventfd.h>

#include <array>
#include <cstdlib>
#include <filesystem>

#include "framewire/error.hpp"
#include "os/posix/descriptor.hpp"

namespace framewire::app {
namespace {

bool is_set(const char* variable) {
  const char* value = std::getenv(variable);
  return value && *value;
}

// Returns -1 unless the window is on X11.
int x11_socket([[maybe_unused]] SDL_Window* window) {
#ifdef SDL_VIDEO_DRIVER_X11
  SDL_SysWMinfo info{};
  SDL_VERSION(&info.version);
  if (SDL_GetWindowWMInfo(window, &info) && info.subsystem == SDL_SYSWM_X11) {
    return ConnectionNumber(info.info.x11.display);
  }
#endif
  return -1;
}

}  // namespace

// X11 is preferred, even through XWayland, because on Wayland SDL2 uploads a window's pixels through OpenGL.
const char* video_driver() {
  if (is_set("SDL_VIDEODRIVER")) return std::getenv("SDL_VIDEODRIVER");
  if (is_set("DISPLAY")) return "x11";
  if (is_set("WAYLAND_DISPLAY")) return "wayland";
  throw Error("there is no display to open a window on: run this on a desktop, or set DISPLAY");
}

// SDL's PulseAudio driver reaches PipeWire too. With no driver named and no server, SDL would go on to ALSA,
// which prints pages of errors.
const char* audio_driver() { return "pulseaudio"; }

// SDL asks libdbus for the session bus. If libdbus finds none, it starts a daemon that outlives our program.
void keep_sdl_from_starting_daemons() {
  std::error_code unreadable;
  const bool has_bus = is_set("DBUS_SESSION_BUS_ADDRESS") ||
                       (is_set("XDG_RUNTIME_DIR") &&
                        is_socket(std::filesystem::path(std::getenv("XDG_RUNTIME_DIR")) / "bus", unreadable));
  if (!has_bus) setenv("DBUS_SESSION_BUS_ADDRESS", "disabled:", /*overwrite=*/1);
}

struct EventWait::Impl {
  int socket = -1;
  Descriptor wake_event{eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK)};
};

EventWait::EventWait(SDL_Window* window) : impl_(std::make_unique<Impl>()) {
  if (impl_->wake_event) impl_->socket = x11_socket(window);
}

EventWait::~EventWait() = default;

void EventWait::wait(TimePoint deadline) {
  if (impl_->socket < 0) {
    SDL_WaitEventTimeout(nullptr, timeout_ms_until(deadline));
    return;
  }
  std::array<pollfd, 2> sources{{{impl_->wake_event.get(), POLLIN}, {impl_->socket, POLLIN}}};
  poll(sources.data(), sources.size(), timeout_ms_until(deadline));
  if (eventfd_t count = 0; sources[0].revents != 0) eventfd_read(impl_->wake_event.get(), &count);
}

void EventWait::wake() {
  if (impl_->socket < 0) {
    SDL_Event event{.type = SDL_USEREVENT};
    SDL_PushEvent(&event);
  } else {
    eventfd_write(impl_->wake_event.get(), 1);
  }
}

}  // namespace framewire::app
