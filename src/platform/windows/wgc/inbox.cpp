#include "platform/windows/wgc/inbox.hpp"

#include <objidl.h>

#include <functional>
#include <vector>

#include "platform/windows/common/com_callback.hpp"

namespace framewire::win32::wgc {
namespace {

class Handler final : public ComCallback<IHandler> {
 public:
  using Call = std::function<void(IInspectable* sender)>;

  static ComPtr<IHandler> make(const GUID& id, Call call) { return new Handler(id, std::move(call)); }

  HRESULT WINAPI Invoke(IInspectable* sender, IInspectable* /*arguments*/) noexcept override {
    call_(sender);
    return S_OK;
  }

 private:
  Handler(const GUID& id, Call call) : ComCallback(id), call_(std::move(call)) {}

  Call call_;
};

// Where Windows does not report the damage, the whole frame counts as damaged.
Region damage_of(IDirect3D11CaptureFrame& frame) {
  constexpr Rect kEverything{0, 0, kMaxSide, kMaxSide};
  const auto frame2 = as<IDirect3D11CaptureFrame2>(&frame);
  ComPtr<IRectList> list;
  UINT32 count = 0;
  if (!frame2 || frame2->get_DirtyRegions(&list) != S_OK || !list || list->get_Size(&count) != S_OK ||
      count == 0) {
    return kEverything;
  }
  RectList rects(count);
  for (UINT32 index = 0; index < count; ++index) {
    if (list->GetAt(index, &rects[index]) != S_OK) return kEverything;
  }
  return Region(rects);
}

}  // namespace

ComPtr<IHandler> FrameInbox::frame_handler() {
  return Handler::make(IHandler::kFrameArrivedId, [self = shared_from_this()](IInspectable* sender) {
    self->drain(*static_cast<IDirect3D11CaptureFramePool*>(sender));
  });
}

ComPtr<IHandler> FrameInbox::closed_handler() {
  return Handler::make(IHandler::kClosedId, [self = shared_from_this()](IInspectable* /*sender*/) {
    const std::scoped_lock lock(self->mutex_);
    self->pending_.item_closed = true;
    self->has_update_.set();
  });
}

void FrameInbox::drain(IDirect3D11CaptureFramePool& pool) {
  while (receive(pool)) {
  }
}

bool FrameInbox::receive(IDirect3D11CaptureFramePool& pool) {
  constexpr std::size_t kMaxRects = 256;
  Closing<IDirect3D11CaptureFrame> replaced;  // closed after the lock is released
  const std::scoped_lock lock(mutex_);
  if (shut_ || pending_.error != S_OK) return false;
  IDirect3D11CaptureFrame* frame = nullptr;
  pending_.error = pool.TryGetNextFrame(&frame);
  if (frame || pending_.error != S_OK) has_update_.set();
  if (!frame) return false;
  replaced = std::move(pending_.frame);
  pending_.frame.reset(frame);
  pending_.damage = (pending_.damage | damage_of(*frame)).simplified(kMaxRects);
  return true;
}

FrameInbox::Update FrameInbox::take() {
  const std::scoped_lock lock(mutex_);
  has_update_.reset();
  return std::exchange(pending_, {});
}

void FrameInbox::shut() {
  std::unique_lock lock(mutex_);
  shut_ = true;
  const Update last = std::move(pending_);
  lock.unlock();
}

}  // namespace framewire::win32::wgc
