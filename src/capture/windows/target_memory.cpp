#include "capture/windows/target_memory.hpp"

#include "capture/windows/desktop.hpp"

namespace framewire::win32 {
namespace {

HWND handle_of(std::uint64_t window) { return reinterpret_cast<HWND>(static_cast<std::uintptr_t>(window)); }

// 0 if the window is gone.
DWORD process_of(std::uint64_t window) {
  DWORD process = 0;
  GetWindowThreadProcessId(handle_of(window), &process);
  return process;
}

}  // namespace

HWND TargetMemory::window(const std::string& id_or_title) {
  const HWND handle = handle_of(identity_.window(id_or_title, *this));
  check_window(handle);
  return handle;
}

std::vector<WindowInfo> TargetMemory::windows() { return list_windows(); }

void TargetMemory::follow(std::uint64_t window) {
  process_ = process_of(window);
  process_handle_.reset(OpenProcess(SYNCHRONIZE, FALSE, process_));
}

bool TargetMemory::is_of_followed_program(std::uint64_t window) {
  return process_ != 0 && process_of(window) == process_;
}

bool TargetMemory::may_replace_window() {
  return !process_handle_ || WaitForSingleObject(process_handle_.get(), 0) != WAIT_OBJECT_0;
}

}  // namespace framewire::win32
