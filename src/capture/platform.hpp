#pragma once

#include <functional>

#include "capture/backend.hpp"
#include "control/clipboard.hpp"
#include "listen/service.hpp"
#include "lock/lock_watch.hpp"

namespace framewire {

// All that the portable code needs of an operating system. Making a Platform connects to nothing.
struct Platform {
  // The best backend for these options comes first.
  std::function<Backends(const CaptureOptions&)> make_backends;
  ConnectToSound connect_to_sound;
  // Reaches the clipboard that all the desktop's programs share.
  MakeClipboard open_clipboard;
  // Reaches at least the clipboard of a window of ours, while that window has the focus.
  MakeClipboard open_clipboard_for_window;
  // Empty where the backends notice a locked screen by themselves.
  LockDetectors lock_detectors;
};

}  // namespace framewire
