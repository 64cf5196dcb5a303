// The Windows.Graphics.Capture backend.

#include "platform/windows/wgc/wgc.hpp"

#include <roapi.h>
#include <winstring.h>

#include <algorithm>
#include <optional>

#include "os/windows/apartment.hpp"
#include "platform/windows/common/desktop.hpp"
#include "platform/windows/common/failure.hpp"
#include "platform/windows/common/input_desktop.hpp"
#include "platform/windows/common/top_level.hpp"
#include "platform/windows/common/windows_backend.hpp"
#include "platform/windows/d3d/damage_repair.hpp"
#include "platform/windows/d3d/gpu_source.hpp"
#include "platform/windows/wgc/session.hpp"

namespace framewire::win32 {
namespace {

using wgc::Factories;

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

  // The threads of GraphicsCapture.dll outlive a closed session, and crash if leaving the apartment unloads
  // their code.
  HMODULE pinned = nullptr;
  GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_PIN, L"GraphicsCapture.dll", &pinned);
  return factories;
}

// Windows 11 leaves out its yellow border only for a program that has asked. Windows answers at once unless
// it asks the user, and capture does not wait for the user.
void ask_to_hide_border(const std::stop_token& stop) {
  ComPtr<wgc::IGraphicsCaptureAccessStatics> access;
  ComPtr<IInspectable> operation;
  if (get_factory(access) != S_OK || access->RequestAccessAsync(access->kBorderless, &operation) != S_OK)
    return;
  Waiter waiter(stop);
  const TimePoint deadline = Clock::now() + 200ms;
  while (wgc::is_under_way(operation.Get()) && !waiter.expired(deadline)) {
    waiter.sleep_until(Clock::now() + 5ms);
  }
}

constexpr const char* kHidesPopups =
    "wgc does not show a window's menus and dialogs, so a viewer with control would act in them blindly: use "
    "gdi";

class WgcBackend : public WindowsBackend {
 public:
  WgcBackend(BackendParts parts, bool for_controlled_window, Duration call_timeout)
      : WindowsBackend(std::move(parts)),
        for_controlled_window_(for_controlled_window),
        call_timeout_(call_timeout) {}

  Traits traits() const override {
    return {.name = "wgc", .unsuitable = for_controlled_window_ ? kHidesPopups : ""};
  }

  std::vector<MonitorInfo> monitors() override {
    load();
    return monitors_of(displays_.outputs());
  }

  std::unique_ptr<Source> open(const SourceRequest& request) override {
    if (for_controlled_window_) throw SourceFailure(Kind::kNoTarget, ErrorCode::kBadOption, kHidesPopups);
    const PhysicalPixels physical;
    attach_input_desktop();
    load();
    if (!std::exchange(asked_about_border_, true)) ask_to_hide_border(request.stop);
    if (!request.options.window.empty()) return open_window(request);
    return displays_.open_monitors(request, memory(), [&](const Output& output, const auto& gpu) {
      return open_session(*runtime_, output, nullptr, gpu, request.options);
    });
  }

 private:
  void load() {
    if (!apartment_) apartment_.emplace();
    if (!runtime_) runtime_ = wgc::Runtime{load_factories(), call_timeout_};
  }

  std::unique_ptr<Source> open_window(const SourceRequest& request) {
    const HWND window = memory().window(request.options.window);
    select_region(window_area(window).size(), request.options);
    const std::vector<Output> outputs = displays_.outputs();
    const auto found = std::ranges::find(outputs, monitor_of(window), &Output::monitor);
    const Output& output = found != outputs.end() ? *found : outputs.front();

    GpuScene scene{.gpu = displays_.gpu_for(output), .refresh_hz = output.info.refresh_hz};
    auto session = open_session(*runtime_, output, window, scene.gpu, request.options);
    scene.screens.push_back({with_damage_repair(std::move(session), scene.gpu)});
    return make_gpu_source(request, std::move(scene));
  }

  bool for_controlled_window_;
  Duration call_timeout_;
  std::optional<Apartment> apartment_;
  std::optional<wgc::Runtime> runtime_;
  Displays displays_;
  bool asked_about_border_ = false;
};

}  // namespace

std::unique_ptr<Backend> make_wgc_backend(BackendParts parts, bool for_controlled_window,
                                          Duration call_timeout) {
  return std::make_unique<WgcBackend>(std::move(parts), for_controlled_window, call_timeout);
}

}  // namespace framewire::win32
