#pragma once

#include <memory>
#include <mutex>

#include "image/region.hpp"
#include "os/windows/waiter.hpp"
#include "platform/windows/common/win32.hpp"
#include "platform/windows/wgc/abi.hpp"

namespace framewire::win32::wgc {

// Where Windows' threads leave updates for the capture thread. The inbox keeps only the newest frame, and
// returns older ones to the pool at once. A pool that has run out of buffers drops frames, and a dropped
// frame could be the last.
class FrameInbox : public std::enable_shared_from_this<FrameInbox> {
 public:
  struct Update {
    Closing<IDirect3D11CaptureFrame> frame;
    Region damage;  // of this frame and of the frames that it replaced
    HRESULT error = S_OK;
    bool item_closed = false;
  };

  // Windows may call a handler late, so each handler keeps the inbox alive.
  ComPtr<IHandler> frame_handler();
  ComPtr<IHandler> closed_handler();

  const Event& has_update() const { return has_update_; }
  Update take();
  // Returns the pending frame to the pool, and takes no more frames.
  void shut();

 private:
  void drain(IDirect3D11CaptureFramePool& pool);
  // Returns whether there was a frame.
  bool receive(IDirect3D11CaptureFramePool& pool);

  Event has_update_;
  // No frame may be closed under this mutex, since closing may wait for a handler that is waiting for the
  // mutex.
  std::mutex mutex_;
  Update pending_;
  bool shut_ = false;
};

}  // namespace framewire::win32::wgc
