#pragma once

#include <memory>

#include "base/time.hpp"

struct SDL_Window;

// What differs between systems in the viewer's use of SDL. Each platform folder defines these functions and
// EventWait.
namespace framewire::app {

// The SDL video driver to use. Throws Error if there is no display, where SDL would draw off screen.
const char* video_driver();
// SDL's driver for sound, unless the user names another.
const char* audio_driver();
// This function changes the environment, so call it before other threads may read the environment.
void keep_sdl_from_starting_daemons();

// Returns -1 for kNever, which poll(), SDL and Windows all take for no timeout.
inline int timeout_ms_until(TimePoint deadline) {
  if (deadline == kNever) return -1;
  return static_cast<int>(
      std::chrono::ceil<std::chrono::milliseconds>(std::max(deadline - Clock::now(), Duration{})).count());
}

// Sleeps until the window has events, a deadline comes, or another thread calls wake(). SDL_WaitEventTimeout
// could do the same, but on X11 its wake-up travels through the X server, which delays every frame.
class EventWait {
 public:
  explicit EventWait(SDL_Window* window);
  ~EventWait();

  // Call this straight after SDL_PollEvent has found no event.
  void wait(TimePoint deadline);
  // Ends the current wait, or the next. Thread-safe.
  void wake();

 private:
  struct Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace framewire::app
