// The Windows.Graphics.Capture backend.

#include <roapi.h>
#include <winstring.h>

#include <optional>

#include "capture/windows/backends.hpp"
#include "capture/windows/desktop.hpp"
#include "capture/windows/failure.hpp"
#include "capture/windows/gpu_source.hpp"
#include "capture/windows/wgc_session.hpp"

namespace framewire::win32 {
namespace {

using wgc::Factories;

// The Windows Runtime on this thread. If the host has already chosen an apartment, that serves too.
class Apartment {
 public:
  Apartment() : result_(RoInitialize(RO_INIT_MULTITHREADED)) {}
  Apartment(const Apartment&) = delete;
  Apartment& operator=(const Apartment&) = delete;
  ~Apartment() {
    if (SUCCEEDED(result_)) RoUninitialize();
  }

 private:
  HRESULT result_;
};

template <typename Factory>
HRESULT get_factory(ComPtr<Factory>& factory) {
  HSTRING_HEADER header{};
  HSTRING name = nullptr;
  WindowsCreateStringReference(Factory::kClass, static_cast<UINT32>(wcslen(Factory::kClass)), &header, &name);
  return RoGetActivationFactory(name, Factory::kId, reinterpret_cast<void**>(put(factory)));
}

Factories load_factories() {
  constexpr std::string_view kCall = "loading Windows.Graphics.Capture (Windows 10 1903 or later)";
  Factories factories;
  ComPtr<wgc::IGraphicsCaptureSessionStatics> sessions;
  check(kCall, get_factory(factories.items));
  check(kCall, get_factory(factories.pools));
  check(kCall, get_factory(sessions));
  bool supported = false;
  check("GraphicsCaptureSession.IsSupported", sessions->IsSupported(&supported));
  if (!supported) throw CallFailure("GraphicsCaptureSession.IsSupported", E_NOTIMPL);

  // Its threads outlive a closed session, and crash if leaving the apartment unloads their code.
  HMODULE pinned = nullptr;
  GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_PIN, L"GraphicsCapture.dll", &pinned);
  return factories;
}

// Windows 11 leaves out its yellow border only for a program that has asked. It answers at once unless it
// asks the user, and capture does not wait for that.
void ask_to_hide_border(const std::stop_token& stop) {
  ComPtr<wgc::IGraphicsCaptureAccessStatics> access;
  ComPtr<IInspectable> operation;
  if (get_factory(access) != S_OK || access->RequestAccessAsync(access->kBorderless, &operation) != S_OK)
    return;
  const auto progress = wgc::as<wgc::IAsyncInfo>(operation.Get());
  Waiter waiter(stop);
  const TimePoint deadline = Clock::now() + 200ms;
  INT32 status = 0;
  while (progress && progress->get_Status(&status) == S_OK && status == wgc::IAsyncInfo::kStarted &&
         !waiter.expired(deadline)) {
    waiter.sleep_until(Clock::now() + 5ms);
  }
}

class WgcBackend : public Backend {
 public:
  explicit WgcBackend(std::shared_ptr<TargetMemory> memory) : memory_(std::move(memory)) {}

  Traits traits() const override { return {.name = "wgc"}; }
  std::string target() const override { return memory_->description(); }

  std::vector<MonitorInfo> monitors() override {
    load();
    return monitors_of(displays_.outputs());
  }

  std::vector<WindowInfo> windows() override { return list_windows(); }

  std::unique_ptr<Source> open(const SourceRequest& request) override {
    const PhysicalPixels physical;
    attach_input_desktop();
    load();
    if (!std::exchange(asked_about_border_, true)) ask_to_hide_border(request.stop);
    if (!request.options.window.empty()) return open_window(request);
    return displays_.open_monitors(request, *memory_, [&](const Output& output, const auto& gpu) {
      return open_session(*factories_, output, nullptr, gpu, request.options);
    });
  }

 private:
  void load() {
    if (!apartment_) apartment_.emplace();
    if (!factories_) factories_ = load_factories();
  }

  std::unique_ptr<Source> open_window(const SourceRequest& request) {
    const HWND window = memory_->window(request.options.window);
    select_region(window_area(window).size(), request.options);
    const std::vector<Output> outputs = displays_.outputs();
    const auto found = std::ranges::find(outputs, monitor_of(window), &Output::monitor);
    const Output& output = found != outputs.end() ? *found : outputs.front();

    Scene scene{.gpu = displays_.gpu_for(output), .refresh_hz = output.info.refresh_hz};
    scene.screens.push_back({open_session(*factories_, output, window, scene.gpu, request.options)});
    return make_gpu_source(request, std::move(scene));
  }

  std::shared_ptr<TargetMemory> memory_;
  std::optional<Apartment> apartment_;
  std::optional<Factories> factories_;
  Displays displays_;
  bool asked_about_border_ = false;
};

}  // namespace

std::unique_ptr<Backend> make_wgc_backend(std::shared_ptr<TargetMemory> memory) {
  return std::make_unique<WgcBackend>(std::move(memory));
}

}  // namespace framewire::win32
