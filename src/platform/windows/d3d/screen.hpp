#pragma once

#include <functional>
#include <string_view>

#include "change/changes.hpp"
#include "framewire/frame.hpp"
#include "image/rotate.hpp"
#include "platform/windows/d3d/gpu.hpp"

namespace framewire::win32 {

// A whole picture of a monitor or window, in a texture that Windows wants back soon.
struct Surface {
  ID3D11Texture2D* texture = nullptr;
  Size size;  // the valid area, from the texture's corner
  Rotation rotation = Rotation::kNone;
  float white_level = 1;  // what SDR white is in a linear texture
  Region damage;          // in the texture's coordinates, and may reach outside it
  OffsetList move_hints;  // in upright coordinates
  TimePoint time;

  Size upright_size() const { return rotated(size, rotation); }
};

// One monitor or window, as a GPU backend gets it from Windows. Its methods throw SourceFailure.
class Screen {
 public:
  using Use = std::function<void(const Surface&)>;

  virtual ~Screen() = default;

  // Sleeps until Windows has an update, but may give up before the deadline. A new picture is lent to `use`.
  // Returns whether there was an update, which may be of the pointer alone.
  virtual bool poll(Waiter& waiter, TimePoint deadline, const Use& use) = 0;
  // The cursor's position is relative to the screen's upright corner.
  virtual Cursor cursor() = 0;
  // Looks for the changes that Windows does not report. Called twice a second.
  virtual void check() = 0;
  // What poll() sleeps on.
  virtual std::string_view wait_method() const = 0;
};

}  // namespace framewire::win32
