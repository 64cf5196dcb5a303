#include "platform/windows/wgc/session.hpp"

#include "capture/target.hpp"
#include "os/shared_library.hpp"
#include "platform/windows/common/desktop.hpp"
#include "platform/windows/common/failure.hpp"
#include "platform/windows/common/input_desktop.hpp"
#include "platform/windows/common/pointer.hpp"
#include "platform/windows/common/top_level.hpp"
#include "platform/windows/wgc/inbox.hpp"

namespace framewire::win32::wgc {
namespace {

// After the pool has grown, Windows should send a frame of the new size within this time.
constexpr Duration kRedrawTimeout = 250ms;

ComPtr<IDirect3DDevice> wrap_device(const Gpu& gpu) {
  constexpr const char* kName = "CreateDirect3D11DeviceFromDXGIDevice";
  const auto create = SharedLibrary("d3d11.dll").find_as<HRESULT WINAPI(IDXGIDevice*, IInspectable**)>(kName);
  ComPtr<IInspectable> wrapper;
  gpu.check(kName, create ? create(query<IDXGIDevice>(gpu.device()).Get(), &wrapper) : E_NOTIMPL);
  ComPtr<IDirect3DDevice> device = as<IDirect3DDevice>(wrapper.Get());
  gpu.check(kName, device ? S_OK : E_NOINTERFACE);
  return device;
}

class SessionScreen : public Screen {
 public:
  SessionScreen(const Runtime& runtime, Output output, HWND window, std::shared_ptr<Gpu> gpu,
                const CaptureOptions& options)
      : output_(std::move(output)),
        window_(window),
        gpu_(std::move(gpu)),
        cursor_mode_(options.cursor),
        period_(frame_period(options, output_.info.refresh_hz)) {
    auto objects = std::make_shared<SessionObjects>(
        SessionObjects::Settings{.factories = runtime.factories,
                                 .device = wrap_device(*gpu_),
                                 .window = window_,
                                 .monitor = output_.monitor,
                                 .format = output_.hdr ? kLinearHalf : kBgra,
                                 .paints_pointer = cursor_mode_ == CursorMode::kPainted,
                                 .inbox = inbox_});
    objects_ = objects.get();
    thread_.emplace(std::move(objects), runtime.stuck_threads, runtime.call_timeout);
    call([](SessionObjects& its) { its.start(); });
  }

  bool poll(Waiter& waiter, TimePoint deadline, const Use& use) override {
    // Nothing announces the moves of a pointer that Windows does not paint.
    if (cursor_mode_ == CursorMode::kSeparate) deadline = std::min(deadline, Clock::now() + period_);
    if (!waiter.wait_for(inbox_->has_update(), std::min(deadline, redraw_due_))) {
      if (Clock::now() < redraw_due_) return false;
      // A new session always begins with a frame, so reopening helps.
      throw SourceFailure(Kind::kLost, "no frame came after a change of size; capture restarts by itself");
    }

    FrameInbox::Update update = inbox_->take();
    if (update.item_closed) throw SourceFailure(Kind::kLost, "the window or monitor was closed");
    gpu_->check("TryGetNextFrame", update.error);
    if (!update.frame) return true;
    // Windows may have given the monitor's handle to another.
    if (!window_) output_.check_layout();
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
  void call(std::function<void(SessionObjects&)> job) {
    try {
      thread_->run([objects = objects_, job = std::move(job)] { job(*objects); });
    } catch (const CallFailure& failure) {
      gpu_->check("the GPU", gpu_->device()->GetDeviceRemovedReason());
      if (failure.result() != E_ACCESSDENIED) throw;
      // This throws a pause if the cause is the lock screen. Any other cause is permanent.
      attach_input_desktop();
      throw SourceFailure(Kind::kUnavailable,
                          "Windows gave E_ACCESSDENIED (0x80070005): this process may not use wgc; run it as "
                          "the user who is logged in, outside any sandbox, or use another backend");
    }
  }

  // Lends the frame's texture to `use`. If the content does not fit the texture, returns the size that the
  // pool needs.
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

  void grow_pool(Size content) {
    call([content](SessionObjects& its) { its.make_room_for(content); });
    redraw_due_ = Clock::now() + kRedrawTimeout;
  }

  Output output_;
  HWND window_;
  HMONITOR first_monitor_ = window_ ? monitor_of(window_) : nullptr;
  std::shared_ptr<Gpu> gpu_;
  CursorMode cursor_mode_;
  Duration period_;
  SystemPointer pointer_;
  Size content_size_;  // of the previous frame, if that frame was used
  TimePoint redraw_due_ = kNever;
  std::shared_ptr<FrameInbox> inbox_ = std::make_shared<FrameInbox>();
  SessionObjects* objects_ = nullptr;  // owned by the thread
  std::optional<SessionThread> thread_;
};

}  // namespace

std::unique_ptr<Screen> open_session(const Runtime& runtime, const Output& output, HWND window,
                                     std::shared_ptr<Gpu> gpu, const CaptureOptions& options) {
  return std::make_unique<SessionScreen>(runtime, output, window, std::move(gpu), options);
}

}  // namespace framewire::win32::wgc
