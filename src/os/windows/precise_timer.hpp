#pragma once

#include <windows.h>

#include "base/time.hpp"

// Each thread has one high-resolution timer. The timeout of an ordinary wait is rounded up to Windows' tick
// of 15.6 ms, which is over two frames at 144 Hz.
namespace framewire::win32 {

// Sets this thread's timer, and returns its handle to wait on. Returns null if Windows is out of handles.
HANDLE start_precise_timer(TimePoint deadline);
// Changes when a timer fires. Any thread may call this function.
bool set_timer(HANDLE timer, TimePoint deadline);

}  // namespace framewire::win32
