// IDXGIOutputDuplication.

#include <algorithm>

#include "platform/windows/sim/parts.hpp"

namespace framewire::sim {
namespace {

RECT to_win32(Rect rect) { return {rect.x, rect.y, rect.right(), rect.bottom()}; }

LARGE_INTEGER counter_now() {
  LARGE_INTEGER now{};
  QueryPerformanceCounter(&now);
  return now;
}

class Duplication {
 public:
  Duplication(const Monitor& monitor, ComPtr<ID3D11Device> device, bool linear)
      : monitor_(monitor),
        device_(std::move(device)),
        format_(linear ? DXGI_FORMAT_R16G16B16A16_FLOAT : DXGI_FORMAT_B8G8R8A8_UNORM),
        // The first frame's rectangles cover next to nothing.
        watch_{.area = monitor.area,
               .duplicated = handle_of(monitor),
               .hardware = monitor.hardware,
               .dirty = machine().quirks.first_frame ? Rect{0, 0, 1, 1} : Rect{},
               .pointer_moved = true,
               .pointer_reshaped = machine().pointer.has_value()} {
    machine().watches.push_back(&watch_);
  }

  ~Duplication() {
    const auto lock = machine().lock();
    std::erase(machine().watches, &watch_);
    if (frame_) breach("a duplication was dropped with its frame still held");
  }

  void describe(DXGI_OUTDUPL_DESC* description) const {
    *description = {.ModeDesc = {.Width = UINT(monitor_.area.width),
                                 .Height = UINT(monitor_.area.height),
                                 .Format = format_},
                    .Rotation = static_cast<DXGI_MODE_ROTATION>(static_cast<int>(monitor_.rotation) + 1),
                    .DesktopImageInSystemMemory = monitor_.system_memory};
  }

  HRESULT acquire(UINT timeout_ms, DXGI_OUTDUPL_FRAME_INFO* info, IDXGIResource** resource) {
    auto lock = machine().lock();
    if (frame_) breach("AcquireNextFrame while a frame is held");
    if (timeout_ms > 500) breach("an AcquireNextFrame too long to stop in time");
    if (timeout_ms > 0 && device_of(device_.Get())->unread_copies > 0) {
      breach("AcquireNextFrame holds the device while a copy waits to be read");
    }
    if (const HRESULT fault = machine().enter("AcquireNextFrame"); fault != S_OK) return fault;
    const auto has_picture = [&] { return is_lost() || has_present() || watch_.pointer_moved; };
    if (!machine().changed.wait_for(lock, rounded_to_tick(timeout_ms * 1ms), has_picture))
      return DXGI_ERROR_WAIT_TIMEOUT;
    if (is_lost()) return DXGI_ERROR_ACCESS_LOST;

    *info = {.ProtectedContentMaskedOut = machine().quirks.protected_content};
    report_pointer(*info);
    if (has_present()) {
      present(*info);
    } else {
      frame_ = make_surface(device_.Get(), {}, {8, 8}, DXGI_FORMAT_R8G8B8A8_UNORM, 1);
      forbid(frame_.Get(), "a frame that has only the pointer");
    }
    return frame_->QueryInterface(IID_PPV_ARGS(resource));
  }

  HRESULT release() {
    const auto lock = machine().lock();
    if (!frame_ || mapped_) breach("ReleaseFrame with no frame held, or with the desktop mapped");
    if (frame_) forbid(frame_.Get(), "a frame that was released");
    frame_ = nullptr;
    return machine().enter("ReleaseFrame");
  }

  template <typename T>
  HRESULT copy_out(const char* call, const std::vector<T>& items, UINT size_bytes, void* out,
                   UINT* needed) const {
    if (!frame_) breach(std::string(call) + " with no frame held");
    if (const HRESULT fault = machine().enter(call); fault != S_OK) return fault;
    *needed = items.size() * sizeof(T);
    if (size_bytes < *needed) return DXGI_ERROR_MORE_DATA;
    std::ranges::copy(items, static_cast<T*>(out));
    return S_OK;
  }

  HRESULT map(DXGI_MAPPED_RECT* map) {
    if (!monitor_.system_memory) return DXGI_ERROR_UNSUPPORTED;
    if (!frame_ || std::exchange(mapped_, true)) breach("MapDesktopSurface twice, or with no frame held");
    *map = {INT(unrotated_.view().stride_bytes()), reinterpret_cast<BYTE*>(unrotated_.view().data)};
    return S_OK;
  }

  HRESULT unmap() { return std::exchange(mapped_, false) ? S_OK : DXGI_ERROR_INVALID_CALL; }

  std::vector<RECT> dirty;
  std::vector<DXGI_OUTDUPL_MOVE_RECT> moves;
  PointerShape shape;

 private:
  bool is_lost() const { return watch_.lost || device_of(device_.Get())->removal() != S_OK; }
  bool has_present() const {
    return !machine().quirks.duplication_stalls && (!watch_.dirty.empty() || !watch_.moves.empty());
  }
  Rect in_texture(Rect upright) const {
    return rotated(upright, monitor_.area.size(), inverse(monitor_.rotation));
  }

  void report_pointer(DXGI_OUTDUPL_FRAME_INFO& info) {
    if (std::exchange(watch_.pointer_reshaped, false)) {
      shape = machine().pointer_shape;
      info.PointerShapeBufferSize = shape.bytes.size();
    }
    info.PointerPosition = {{-77, -77}, TRUE};  // meaningless without a time
    if (!std::exchange(watch_.pointer_moved, false)) return;
    const int side = int(machine().pointer_shape.info.Width);
    const Point corner = machine().pointer.value_or(Point{}) - monitor_.area.origin();
    const bool touches = !intersection(rect_at(corner, {side, side}), rect_of(monitor_.area.size())).empty();
    info.LastMouseUpdateTime = counter_now();
    info.PointerPosition = {{corner.x, corner.y}, machine().pointer && touches};
  }

  void present(DXGI_OUTDUPL_FRAME_INFO& info) {
    unrotated_ = Image(rotated(monitor_.area.size(), monitor_.rotation));
    rotate_pixels(machine().pixels_of(monitor_.area), inverse(monitor_.rotation), unrotated_.view(),
                  unrotated_.view().bounds());
    frame_ = make_surface(device_.Get(), unrotated_.view(), unrotated_.size(), format_, white_of(monitor_));
    if (monitor_.system_memory) forbid(frame_.Get(), "a desktop that is in system memory");

    // A rectangle that reaches outside, as some drivers send.
    dirty = {{unrotated_.size().width, 0, unrotated_.size().width + 9, 9}};
    moves.clear();
    for (const Rect rect : std::exchange(watch_.dirty, {})) dirty.push_back(to_win32(in_texture(rect)));
    for (const Move& move : std::exchange(watch_.moves, {})) {
      const Rect from = in_texture(rect_at(move.from, move.to.size()));
      moves.push_back({{from.x, from.y}, to_win32(in_texture(move.to))});
    }
    info.LastPresentTime = counter_now();
    info.AccumulatedFrames = 1;
    if (!machine().quirks.metadata) return;
    info.TotalMetadataBufferSize = dirty.size() * sizeof dirty[0] + moves.size() * sizeof moves[0];
  }

  Monitor monitor_;
  ComPtr<ID3D11Device> device_;
  DXGI_FORMAT format_;
  Watch watch_;
  Image unrotated_;
  ComPtr<ID3D11Texture2D> frame_;
  bool mapped_ = false;
};

HRESULT check_request(const Monitor& monitor, const Device& device) {
  if (const HRESULT fault = machine().enter("DuplicateOutput"); fault != S_OK) return fault;
  if (device.removal() != S_OK) return E_FAIL;
  if (!is_on_input_desktop()) return E_ACCESSDENIED;
  const Monitor* current = machine().find(handle_of(monitor));
  if (!current || current->area != monitor.area) return DXGI_ERROR_UNSUPPORTED;
  if (device.adapter != monitor.adapter) breach("the device is not on the output's adapter");
  const bool taken = std::ranges::count(machine().watches, handle_of(monitor), &Watch::duplicated) > 0;
  return taken ? E_INVALIDARG : S_OK;
}

}  // namespace

HRESULT duplicate(const Monitor& monitor, IUnknown* device, bool accepts_linear,
                  IDXGIOutputDuplication** out) {
  using Interface = IDXGIOutputDuplication;
  const auto lock = machine().lock();
  const auto device11 = win32::query<ID3D11Device>(ComPtr<IUnknown>(device));
  if (const HRESULT refusal = check_request(monitor, *device_of(device11.Get())); refusal != S_OK)
    return refusal;

  const bool linear = accepts_linear && (monitor.wide_gamut || monitor.sdr_white_level != 0);
  const auto self = std::make_shared<Duplication>(*machine().find(handle_of(monitor)), device11, linear);
  return Fake::make("duplication")
      .face({__uuidof(Interface)})
      .on(&Interface::GetDesc, [self](DXGI_OUTDUPL_DESC* description) { self->describe(description); })
      .on(&Interface::AcquireNextFrame,
          [self](UINT timeout_ms, DXGI_OUTDUPL_FRAME_INFO* info, IDXGIResource** frame) {
            return self->acquire(timeout_ms, info, frame);
          })
      .on(&Interface::ReleaseFrame, [self] { return self->release(); })
      .on(&Interface::GetFrameDirtyRects,
          [self](UINT size, RECT* rects, UINT* needed) {
            return self->copy_out("GetFrameDirtyRects", self->dirty, size, rects, needed);
          })
      .on(&Interface::GetFrameMoveRects,
          [self](UINT size, DXGI_OUTDUPL_MOVE_RECT* moves, UINT* needed) {
            return self->copy_out("GetFrameMoveRects", self->moves, size, moves, needed);
          })
      .on(&Interface::GetFramePointerShape,
          [self](UINT size, void* bytes, UINT* needed, DXGI_OUTDUPL_POINTER_SHAPE_INFO* info) {
            *info = self->shape.info;
            return self->copy_out("GetFramePointerShape", self->shape.bytes, size, bytes, needed);
          })
      .on(&Interface::MapDesktopSurface, [self](DXGI_MAPPED_RECT* map) { return self->map(map); })
      .on(&Interface::UnMapDesktopSurface, [self] { return self->unmap(); })
      .give(out);
}

}  // namespace framewire::sim
