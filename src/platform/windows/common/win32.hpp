#pragma once

#include <windows.h>
#include <wrl/client.h>

#include <cstdint>
#include <memory>
#include <type_traits>
#include <utility>

#include "base/time.hpp"
#include "image/geometry.hpp"

// Small bridges between Win32's types and ours.
namespace framewire::win32 {

using Microsoft::WRL::ComPtr;

// The deleters are not template arguments as in Handle, because an imported function has no constant address.
struct Closer {
  void operator()(HANDLE handle) const { CloseHandle(handle); }
  void operator()(HBITMAP bitmap) const { DeleteObject(bitmap); }
  void operator()(HDC context) const { DeleteDC(context); }
  void operator()(HDESK desktop) const { CloseDesktop(desktop); }
};

template <typename H>
using Owned = std::unique_ptr<std::remove_pointer_t<H>, Closer>;

// Returns an address for a call to store an interface in. MinGW's operator& would leak what the pointer
// already holds.
template <typename Interface>
Interface** put(ComPtr<Interface>& pointer) {
  return pointer.ReleaseAndGetAddressOf();
}

// Returns null if the object lacks the interface.
template <typename Interface, typename From>
ComPtr<Interface> query(const ComPtr<From>& object) {
  ComPtr<Interface> result;
  object->QueryInterface(IID_PPV_ARGS(&result));
  return result;
}

inline Rect to_rect(const RECT& rect) { return rect_between(rect.left, rect.top, rect.right, rect.bottom); }

// The moment at which the performance counter read `ticks`, or `seconds`.
TimePoint from_counter_ticks(std::int64_t ticks);
TimePoint from_counter_seconds(double seconds);

}  // namespace framewire::win32
