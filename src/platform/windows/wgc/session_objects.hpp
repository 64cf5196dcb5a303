#pragma once

#include <dxgiformat.h>

#include <functional>
#include <memory>

#include "platform/windows/wgc/abi.hpp"
#include "platform/windows/wgc/inbox.hpp"

namespace framewire::win32::wgc {

struct Factories {
  ComPtr<IGraphicsCaptureItemInterop> items;
  ComPtr<IDirect3D11CaptureFramePoolStatics2> pools;
};

// Ends a subscription to one of Windows' events.
class Subscription {
 public:
  Subscription() = default;
  Subscription(const Subscription&) = delete;
  Subscription& operator=(const Subscription&) = delete;
  ~Subscription() {
    if (end_) end_();
  }

  void end_with(std::function<void()> end) { end_ = std::move(end); }

 private:
  std::function<void()> end_;
};

// Windows' item, frame pool and session for one monitor or window. Only a SessionThread may use and destroy
// this object.
class SessionObjects {
 public:
  struct Settings {
    Factories factories;
    ComPtr<IDirect3DDevice> device;
    HWND window = nullptr;  // null for the monitor
    HMONITOR monitor = nullptr;
    DXGI_FORMAT format{};
    bool paints_pointer = false;
    std::shared_ptr<FrameInbox> inbox;
  };

  explicit SessionObjects(Settings settings) : settings_(std::move(settings)) {}

  // start() and make_room_for() throw CallFailure.
  void start();
  // The pool never shrinks: smaller content fits, and recreating discards frames.
  void make_room_for(Size content);

 private:
  void make_item();
  void make_pool();
  void make_session();

  Settings settings_;
  Size pool_size_;

  // The order matters: these members are closed from the last to the first.
  ComPtr<IGraphicsCaptureItem> item_;
  Closing<IDirect3D11CaptureFramePool> pool_;
  Closing<IGraphicsCaptureSession> session_;
  Subscription on_closed_;
  Subscription on_frame_;
};

}  // namespace framewire::win32::wgc
