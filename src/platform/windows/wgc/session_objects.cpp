#include "platform/windows/wgc/session_objects.hpp"

#include "platform/windows/common/failure.hpp"

namespace framewire::win32::wgc {
namespace {

// One buffer is being copied by us, one waits in the inbox, and Windows draws into the third.
constexpr INT32 kBuffers = 3;
// Windows 11 24H2 sends about 60 frames a second by default, and also when asked for a shorter interval than
// this.
constexpr TimeSpan kMinUpdateInterval = 1ms;

// The pool gets room to grow, or no frame would fit while a window's edge is being dragged.
Size with_slack(Size size) {
  constexpr int kSlack = 128;
  return {std::min(size.width + kSlack, kMaxSide), std::min(size.height + kSlack, kMaxSide)};
}

// Failures are ignored. Capture works without any of these properties, as it must on an older Windows.
template <typename Property>
void set_property(IGraphicsCaptureSession* session, auto value) {
  if (const auto property = as<Property>(session)) property->put(value);
}

}  // namespace

void SessionObjects::start() {
  make_item();
  make_pool();
  make_session();
  check("StartCapture", session_->StartCapture());
}

void SessionObjects::make_room_for(Size content) {
  if (contains(rect_of(pool_size_), rect_of(content))) return;  // a frame from before the last growth
  pool_size_ = bounding(rect_of(pool_size_), rect_of(with_slack(content))).size();
  check("Recreate", pool_->Recreate(settings_.device.Get(), settings_.format, kBuffers, pool_size_));
}

void SessionObjects::make_item() {
  const auto& items = settings_.factories.items;
  if (settings_.window) {
    check("CreateForWindow", items->CreateForWindow(settings_.window, IGraphicsCaptureItem::kId, &item_));
  } else {
    check("CreateForMonitor", items->CreateForMonitor(settings_.monitor, IGraphicsCaptureItem::kId, &item_));
  }
  EventRegistrationToken token{};
  check("GraphicsCaptureItem.Closed", item_->add_Closed(settings_.inbox->closed_handler().Get(), &token));
  on_closed_.end_with([this, token] { item_->remove_Closed(token); });
}

void SessionObjects::make_pool() {
  check("GraphicsCaptureItem.Size", item_->get_Size(&pool_size_));
  IDirect3D11CaptureFramePool* pool = nullptr;
  check("CreateFreeThreaded", settings_.factories.pools->CreateFreeThreaded(
                                  settings_.device.Get(), settings_.format, kBuffers, pool_size_, &pool));
  pool_.reset(pool);
  EventRegistrationToken token{};
  check("FrameArrived", pool_->add_FrameArrived(settings_.inbox->frame_handler().Get(), &token));
  on_frame_.end_with([this, token] {
    settings_.inbox->shut();
    pool_->remove_FrameArrived(token);
  });
}

void SessionObjects::make_session() {
  IGraphicsCaptureSession* session = nullptr;
  check("CreateCaptureSession", pool_->CreateCaptureSession(item_.Get(), &session));
  session_.reset(session);
  set_property<IIsCursorCaptureEnabled>(session, settings_.paints_pointer);
  set_property<IIsBorderRequired>(session, false);
  set_property<IDirtyRegionMode>(session, IDirtyRegionMode::kReportOnly);
  set_property<IMinUpdateInterval>(session, kMinUpdateInterval.count());
  // IncludeSecondaryWindows stays off: beside the window's menus, it brings in any other program's popups.
}

}  // namespace framewire::win32::wgc
