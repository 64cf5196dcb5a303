#pragma once

#include <dxgi1_2.h>

#include <memory>

#include "base/bytes.hpp"
#include "framewire/frame.hpp"
#include "platform/windows/common/win32.hpp"

namespace framewire::win32 {

// Returns null for a shape that has an unknown type, or needs more than `bytes`.
std::shared_ptr<const CursorShape> decode_pointer(const DXGI_OUTDUPL_POINTER_SHAPE_INFO& info,
                                                  ByteSpan bytes);

// A cursor outside the picture counts as hidden, so that its moves make no frames.
Cursor if_within(const Cursor& cursor, Size picture);

// The pointer as User32 reports it, for the backends that do not get the pointer with their frames.
class SystemPointer {
 public:
  // The cursor's position is relative to `origin`, a point on the desktop.
  Cursor read(Point origin);

 private:
  void read_shape(HCURSOR handle);

  HCURSOR handle_ = nullptr;
  TimePoint shape_expires_;
  std::shared_ptr<const CursorShape> shape_;
};

}  // namespace framewire::win32
