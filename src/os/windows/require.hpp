#pragma once

#include <windows.h>

#include <system_error>

namespace framewire::win32 {

// Throws the thread's last error unless a call succeeded.
inline void require(bool succeeded) {
  if (!succeeded) throw std::system_error(static_cast<int>(GetLastError()), std::system_category());
}

}  // namespace framewire::win32
