#pragma once

#include <windows.h>
// objbase.h needs windows.h first.
#include <objbase.h>

#include "base/handle.hpp"

namespace framewire::win32 {

inline void free_com_memory(void* memory) { CoTaskMemFree(memory); }

// Owns a string that a COM call has allocated for its caller.
using ComText = Handle<wchar_t, free_com_memory>;

}  // namespace framewire::win32
