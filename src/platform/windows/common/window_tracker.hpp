#pragma once

#include <map>
#include <mutex>
#include <string>
#include <thread>

#include "os/timer.hpp"
#include "platform/windows/common/win32.hpp"

namespace framewire::win32 {

// Tracks a window, and any window that its program opens in its place. One process often owns unrelated
// windows, as a browser or a terminal does, so a replacement must open at about the time when the old window
// closes. To know those times even while nobody watches, a thread looks twice a second.
class WindowTracker {
 public:
  // A replacement must match `id_or_title` too.
  WindowTracker(HWND window, std::string id_or_title, Timer& timer);

  // Whether `window` exists, and is the first window or a replacement.
  bool tracks(HWND window);
  bool may_get_replacement();

 private:
  void look();
  HWND find_replacement() const;

  std::string id_or_title_;
  Timer& timer_;
  DWORD process_;
  Owned<HANDLE> process_handle_;  // keeps the id from being reused; null if Windows refuses it

  std::mutex mutex_;
  HWND tracked_;  // null while there is no window
  TimePoint tracked_seen_at_ = timer_.now();
  std::map<HWND, TimePoint> opened_at_;  // for each of the program's windows
  std::jthread thread_;
};

}  // namespace framewire::win32
