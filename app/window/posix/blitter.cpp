#include "app/window/x11/blitter.hpp"

#include <SDL_syswm.h>

namespace framewire::app {

std::unique_ptr<Blitter> make_blitter([[maybe_unused]] SDL_Window* window) {
#if defined(FRAMEWIRE_X11) && defined(SDL_VIDEO_DRIVER_X11)
  SDL_SysWMinfo info{};
  SDL_VERSION(&info.version);
  if (SDL_GetWindowWMInfo(window, &info) && info.subsystem == SDL_SYSWM_X11 &&
      SDL_GetWindowPixelFormat(window) == SDL_PIXELFORMAT_RGB888) {
    auto blitter = make_x11_blitter(DisplayString(info.info.x11.display), info.info.x11.window);
    if (blitter) return blitter;
  }
#endif
  return std::make_unique<Blitter>();
}

// Wayland always counts as having a GPU, since SDL's plain surface would go through OpenGL there too.
bool has_gpu(SDL_Window* window) {
  SDL_SysWMinfo info{};
  SDL_VERSION(&info.version);
  if (!SDL_GetWindowWMInfo(window, &info)) return false;
#if defined(FRAMEWIRE_X11) && defined(SDL_VIDEO_DRIVER_X11)
  if (info.subsystem == SDL_SYSWM_X11) return x11_display_has_gpu(DisplayString(info.info.x11.display));
#endif
  return info.subsystem == SDL_SYSWM_WAYLAND;
}

}  // namespace framewire::app
