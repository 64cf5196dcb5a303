#pragma once

#include <map>
#include <mutex>
#include <set>
#include <thread>

#include "capture/windows/win32.hpp"

namespace framewire::win32 {

// Knows a window, and those that its program opened in its place. One process often owns unrelated windows,
// as a browser or a terminal does, so a replacement must open at about the time of the closing. To tell that
// while nobody watches, a thread looks twice a second.
class WindowTracker {
 public:
  explicit WindowTracker(HWND window);

  // Whether it exists, and is the first window or a replacement.
  bool tracks(HWND window);
  bool may_get_replacement();

 private:
  void look();

  DWORD process_;
  Owned<HANDLE> process_handle_;  // keeps the id from being reused; null if Windows refuses it

  std::mutex mutex_;
  std::set<HWND> tracked_;
  TimePoint tracked_seen_at_ = Clock::now();
  std::map<HWND, TimePoint> opened_at_;  // of the program's windows in the task bar
  std::jthread thread_;
};

}  // namespace framewire::win32
