#pragma once

#include <memory>

#include "platform/windows/d3d/displays.hpp"
#include "platform/windows/wgc/session_objects.hpp"
#include "platform/windows/wgc/session_thread.hpp"

namespace framewire::win32::wgc {

// What the sessions of one backend share.
struct Runtime {
  Factories factories;
  Duration call_timeout;
  SessionThread::StuckCount stuck_threads = std::make_shared<std::atomic<int>>();
};

// Starts capturing `window`, which is on `output`. If `window` is null, the output itself is captured.
std::unique_ptr<Screen> open_session(const Runtime& runtime, const Output& output, HWND window,
                                     std::shared_ptr<Gpu> gpu, const CaptureOptions& options);

}  // namespace framewire::win32::wgc
