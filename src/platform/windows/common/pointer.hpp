#pragma once

#include <dxgi1_2.h>

#include <memory>

#include "base/bytes.hpp"
#include "framewire/frame.hpp"
#include "platform/windows/common/win32.hpp"

namespace framewire::win32 {

// Null for a shape that is of an unknown type or does not fit its bytes.
std::shared_ptr<const CursorShape> decode_pointer(const DXGI_OUTDUPL_POINTER_SHAPE_INFO& info,
                                                  ByteSpan bytes);

// A cursor outside the picture counts as hidden, so that its moves make no frames.
Cursor if_within(const Cursor& cursor, Size picture);

// The pointer as User32 tells it, for the backends that do not get it with their frames.
class SystemPointer {
 public:
  // Relative to this point of the desktop.
  Cursor read(Point origin);

 private:
  void read_shape(HCURSOR handle);

  HCURSOR handle_ = nullptr;
  TimePoint shape_expires_;
  std::shared_ptr<const CursorShape> shape_;
};

}  // namespace framewire::win32
