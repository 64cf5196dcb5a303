#pragma once

#include "os/windows/handle.hpp"

namespace framewire::win32 {

// Null on a failure, whose cause GetLastError() then tells.
inline OwnedHandle open_process_token(DWORD rights, HANDLE process = GetCurrentProcess()) {
  HANDLE token = nullptr;
  return OwnedHandle(OpenProcessToken(process, rights, &token) ? token : nullptr);
}

}  // namespace framewire::win32
