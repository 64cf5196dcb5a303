#pragma once

#include <memory>
#include <mutex>

#include "os/windows/waiter.hpp"
#include "capture/windows/wgc_abi.hpp"
#include "image/region.hpp"

namespace framewire::win32::wgc {

// Where Windows' threads leave news for the capture thread. It keeps only the newest frame and returns the
// others at once: a pool that has run out of buffers drops frames, and one of them could be the last.
class Inbox : public std::enable_shared_from_this<Inbox> {
 public:
  struct News {
    Closing<IDirect3D11CaptureFrame> frame;
    Region damage;  // of this frame and those that it replaced
    HRESULT error = S_OK;
    bool item_closed = false;
  };

  // Windows may call these late, so each keeps the inbox alive.
  ComPtr<IHandler> frame_handler();
  ComPtr<IHandler> closed_handler();

  const Event& has_news() const { return has_news_; }
  News take();
  // Returns the frame that it holds, and takes no more.
  void shut();

 private:
  void drain(IDirect3D11CaptureFramePool& pool);

  Event has_news_;
  std::mutex mutex_;
  News news_;
  bool shut_ = false;
};

}  // namespace framewire::win32::wgc
