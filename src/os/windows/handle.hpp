#pragma once

#include <windows.h>

#include "base/handle.hpp"

namespace framewire::win32 {

// An imported function has no constant address, so Handle needs these wrappers as its template argument.
inline void close_handle(HANDLE handle) { CloseHandle(handle); }
inline void free_local(void* memory) { LocalFree(memory); }

using OwnedHandle = Handle<void, close_handle>;

}  // namespace framewire::win32
