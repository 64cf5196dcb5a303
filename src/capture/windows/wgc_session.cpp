#include "capture/windows/wgc_session.hpp"

#include "capture/target.hpp"
#include "capture/windows/desktop.hpp"
#include "capture/windows/failure.hpp"
#include "capture/windows/pointer.hpp"
#include "capture/windows/wgc_inbox.hpp"
#include "os/shared_library.hpp"

namespace framewire::win32::wgc {
namespace {

// One that we are copying, one in the inbox, and one for Windows to draw into.
constexpr INT32 kBuffers = 3;
// Windows 11 24H2 sends about 60 frames a second by default, and also when asked for less than this.
constexpr TimeSpan kMinUpdateInterval = 1ms;
constexpr Duration kRedrawPatience = 250ms;

ComPtr<IDirect3DDevice> wrap_device(const Gpu& gpu) {
  constexpr const char* kName = "CreateDirect3D11DeviceFromDXGIDevice";
  const auto create = SharedLibrary("d3d11.dll").find_as<HRESULT WINAPI(IDXGIDevice*, IInspectable**)>(kName);
  ComPtr<IInspectable> wrapper;
  gpu.check(kName, create ? create(query<IDXGIDevice>(gpu.device()).Get(), &wrapper) : E_NOTIMPL);
  ComPtr<IDirect3DDevice> device = as<IDirect3DDevice>(wrapper.Get());
  gpu.check(kName, device ? S_OK : E_NOINTERFACE);
  return device;
}

// Room to grow, or no frame would fit while a window's edge is being dragged.
Size with_slack(Size size) {
  constexpr int kSlack = 128;
  return {std::min(size.width + kSlack, kMaxSide), std::min(size.height + kSlack, kMaxSide)};
}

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

class Session : public Screen {
 public:
  Session(const Factories& factories, Output output, HWND window, std::shared_ptr<Gpu> gpu,
          const CaptureOptions& options)
      : output_(std::move(output)),
        window_(window),
        gpu_(std::move(gpu)),
        cursor_mode_(options.cursor),
        period_(frame_period(options, output_.info.refresh_hz)),
        device_(wrap_device(*gpu_)) {
    make_item(*factories.items.Get());
    make_pool(*factories.pools.Get());
    start();
  }

  bool poll(Waiter& waiter, TimePoint deadline, const Use& use) override {
    // Nothing announces the moves of a pointer that Windows does not paint.
    if (cursor_mode_ == CursorMode::kSeparate) deadline = std::min(deadline, Clock::now() + period_);
    if (!waiter.wait_for(inbox_->has_update(), std::min(deadline, redraw_due_))) {
      if (Clock::now() < redraw_due_) return false;
      // A new session always begins with a frame.
      throw SourceFailure(Kind::kLost, "no frame came after a change of size; capture restarts by itself");
    }

    FrameInbox::Update update = inbox_->take();
    if (update.item_closed) throw SourceFailure(Kind::kLost, "the window or monitor was closed");
    gpu_->check("TryGetNextFrame", update.error);
    if (!update.frame) return true;
    const std::optional<Size> needed = lend(*update.frame, std::move(update.damage), use);
    update.frame = nullptr;
    if (needed) grow_pool(*needed);
    return true;
  }

  Cursor cursor() override {
    if (cursor_mode_ != CursorMode::kSeparate) return {};
    return pointer_.read((window_ ? window_area(window_) : output_.info.area).origin());
  }

  // On a locked screen or a minimised window, frames just stop.
  void check() override {
    output_.check_current();
    attach_input_desktop();
    if (!window_) return;
    check_window(window_);
    if (monitor_of(window_) != first_monitor_) {
      throw SourceFailure(Kind::kLost, "the window moved to another monitor; capture restarts by itself");
    }
  }

  std::string_view wait_method() const override { return "FrameArrived"; }

 private:
  INT32 format() const { return output_.hdr ? kLinearHalf : kBgra; }

  void make_item(IGraphicsCaptureItemInterop& items) {
    const char* call = window_ ? "CreateForWindow" : "CreateForMonitor";
    const HRESULT result = window_
                               ? items.CreateForWindow(window_, IGraphicsCaptureItem::kId, &item_)
                               : items.CreateForMonitor(output_.monitor, IGraphicsCaptureItem::kId, &item_);
    if (result == E_ACCESSDENIED) {
      attach_input_desktop();  // throws a pause if the cause is the lock screen; any other cause lasts
      throw SourceFailure(Kind::kUnavailable,
                          std::string(call) +
                              " gave E_ACCESSDENIED (0x80070005): this process may not use wgc; run it as "
                              "the user who is logged in, outside any sandbox, or use another backend");
    }
    gpu_->check(call, result);
    EventRegistrationToken token{};
    gpu_->check("GraphicsCaptureItem.Closed", item_->add_Closed(inbox_->closed_handler().Get(), &token));
    on_closed_.end_with([this, token] { item_->remove_Closed(token); });
  }

  void make_pool(IDirect3D11CaptureFramePoolStatics2& pools) {
    gpu_->check("GraphicsCaptureItem.Size", item_->get_Size(&pool_size_));
    IDirect3D11CaptureFramePool* pool = nullptr;
    gpu_->check("CreateFreeThreaded",
                pools.CreateFreeThreaded(device_.Get(), format(), kBuffers, pool_size_, &pool));
    pool_.reset(pool);
    EventRegistrationToken token{};
    gpu_->check("FrameArrived", pool_->add_FrameArrived(inbox_->frame_handler().Get(), &token));
    on_frame_.end_with([this, token] {
      inbox_->shut();
      pool_->remove_FrameArrived(token);
    });
  }

  void start() {
    IGraphicsCaptureSession* session = nullptr;
    gpu_->check("CreateCaptureSession", pool_->CreateCaptureSession(item_.Get(), &session));
    session_.reset(session);
    set<IIsCursorCaptureEnabled>(cursor_mode_ == CursorMode::kPainted);
    set<IIsBorderRequired>(false);
    set<IDirtyRegionMode>(IDirtyRegionMode::kReportOnly);
    set<IMinUpdateInterval>(kMinUpdateInterval.count());
    gpu_->check("StartCapture", session_->StartCapture());
  }

  // Capture works without any of them, as it must on an older Windows.
  template <typename Property>
  void set(auto value) {
    if (const auto property = as<Property>(session_.get())) property->put(value);
  }

  // Gives the size that the pool needs if the content did not fit.
  std::optional<Size> lend(IDirect3D11CaptureFrame& frame, Region damage, const Use& use) {
    Size content;
    TimeSpan::rep time = 0;
    ComPtr<IInspectable> surface;
    ComPtr<ID3D11Texture2D> texture;
    gpu_->check("ContentSize", frame.get_ContentSize(&content));
    gpu_->check("SystemRelativeTime", frame.get_SystemRelativeTime(&time));
    gpu_->check("Surface", frame.get_Surface(&surface));
    const auto access = as<IDirect3DDxgiInterfaceAccess>(surface.Get());
    gpu_->check("GetInterface", access ? access->GetInterface(IID_PPV_ARGS(&texture)) : E_NOINTERFACE);

    // A window that is being minimised shrinks to its title or to nothing.
    if (window_ && content != content_size_) check_window(window_);
    if (std::exchange(content_size_, {}) != content) damage = rect_of(content);
    if (!is_valid(content)) return std::nullopt;
    if (!contains(rect_of(shape_of(texture.Get()).size), rect_of(content))) return content;

    content_size_ = content;
    redraw_due_ = kNever;
    use({.texture = texture.Get(),
         .size = content,
         .white_level = output_.white_level,
         .damage = std::move(damage),
         .time = from_counter_seconds(to_seconds(TimeSpan(time)))});
    return std::nullopt;
  }

  // It never shrinks: smaller content fits, and recreating discards frames.
  void grow_pool(Size content) {
    redraw_due_ = Clock::now() + kRedrawPatience;
    if (contains(rect_of(pool_size_), rect_of(content))) return;  // a frame from before the last growth
    pool_size_ = bounding(rect_of(pool_size_), rect_of(with_slack(content))).size();
    gpu_->check("Recreate", pool_->Recreate(device_.Get(), format(), kBuffers, pool_size_));
  }

  Output output_;
  HWND window_;
  HMONITOR first_monitor_ = window_ ? monitor_of(window_) : nullptr;
  std::shared_ptr<Gpu> gpu_;
  CursorMode cursor_mode_;
  Duration period_;
  SystemPointer pointer_;
  Size pool_size_;
  Size content_size_;  // of the previous frame, if that was used
  TimePoint redraw_due_ = kNever;

  // Closed from the bottom up.
  std::shared_ptr<FrameInbox> inbox_ = std::make_shared<FrameInbox>();
  ComPtr<IDirect3DDevice> device_;
  ComPtr<IGraphicsCaptureItem> item_;
  Closing<IDirect3D11CaptureFramePool> pool_;
  Closing<IGraphicsCaptureSession> session_;
  Subscription on_closed_;
  Subscription on_frame_;
};

}  // namespace

std::unique_ptr<Screen> open_session(const Factories& factories, const Output& output, HWND window,
                                     std::shared_ptr<Gpu> gpu, const CaptureOptions& options) {
  return std::make_unique<Session>(factories, output, window, std::move(gpu), options);
}

}  // namespace framewire::win32::wgc
