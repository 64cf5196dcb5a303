#pragma once

#include <memory>

#include "base/log.hpp"
#include "platform/windows/common/pointer.hpp"
#include "platform/windows/d3d/displays.hpp"

namespace framewire::win32 {

// The pointer on the whole desktop. Each output reports only what happens while the pointer is on it.
struct DesktopPointer {
  std::shared_ptr<const CursorShape> shape;
  Point position;
  HMONITOR shown_on = nullptr;
  std::int64_t moved_at_ticks = 0;
};

// One output's Desktop Duplication.
class Duplication : public Screen {
 public:
  Duplication(Output output, std::shared_ptr<Gpu> gpu, std::shared_ptr<DesktopPointer> pointer, Log log);

  bool poll(Waiter& waiter, TimePoint deadline, const Use& use) override;
  Cursor cursor() override;
  void check() override;
  std::string_view wait_method() const override { return "AcquireNextFrame"; }

 private:
  void read_pointer(const DXGI_OUTDUPL_FRAME_INFO& frame);
  void lend_surface(const DXGI_OUTDUPL_FRAME_INFO& frame, const ComPtr<IDXGIResource>& resource,
                    const Use& use);
  bool read_damage(UINT size_bytes, Surface& surface);
  void upload_from_system_memory(Surface& surface);

  Output output_;
  std::shared_ptr<Gpu> gpu_;
  std::shared_ptr<DesktopPointer> pointer_;
  Log log_;
  ComPtr<IDXGIOutputDuplication> duplication_;
  DXGI_OUTDUPL_DESC description_{};
  ComPtr<ID3D11Texture2D> uploaded_;
  std::vector<DXGI_OUTDUPL_MOVE_RECT> moves_;
  std::vector<RECT> dirty_;
  SystemPointer system_pointer_;
  bool told_of_protection_ = false;
};

}  // namespace framewire::win32
