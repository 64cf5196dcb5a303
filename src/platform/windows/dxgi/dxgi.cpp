// The Desktop Duplication backend.

#include "platform/windows/dxgi/dxgi.hpp"

#include "platform/windows/common/desktop.hpp"
#include "platform/windows/common/dib.hpp"
#include "platform/windows/common/failure.hpp"
#include "platform/windows/common/input_desktop.hpp"
#include "platform/windows/common/windows_backend.hpp"
#include "platform/windows/dxgi/duplication.hpp"

namespace framewire::win32 {
namespace {

// A game's change of mode can take seconds, and falling back meanwhile would make the host's pointer lag.
constexpr Duration kModeChangeTimeout = 3s;
constexpr Duration kModeChangeRetry = 50ms;

bool may_be_mode_change(const CallFailure& failure) {
  return failure.result() == DXGI_ERROR_UNSUPPORTED || failure.result() == DXGI_ERROR_MODE_CHANGE_IN_PROGRESS;
}

SourceFailure remote_stall() {
  return {Kind::kUnavailable,
          "Desktop Duplication stopped sending frames in this remote desktop session; use another backend"};
}

// In a remote session, a duplication can send a few frames and then look like a still screen for ever. While
// the duplication is silent, this class compares pictures from GDI, and fails if those change.
class RemoteDuplication : public Duplication {
 public:
  RemoteDuplication(const Output& output, std::shared_ptr<Gpu> gpu, std::shared_ptr<DesktopPointer> pointer,
                    Log log, std::shared_ptr<bool> stalled)
      : Duplication(output, std::move(gpu), std::move(pointer), std::move(log)),
        area_(output.info.area),
        stalled_(std::move(stalled)) {}

  bool poll(Waiter& waiter, TimePoint deadline, const Use& use) override {
    const TimePoint start = Clock::now();
    const bool updated = Duplication::poll(waiter, deadline, [&](const Surface& surface) {
      sample_ = nullptr;
      changed_at_ = kNever;
      sample_due_ = start + kSamplePeriod;
      use(surface);
    });
    // GDI saw a change, and the duplication has had time to report that change but has not.
    if (!updated && start - kGrace > changed_at_) {
      *stalled_ = true;
      throw remote_stall();
    }
    return updated;
  }

  void check() override {
    Duplication::check();
    if (Clock::now() < sample_due_ || changed_at_ != kNever) return;
    auto sample = std::make_unique<Dib>(area_.size());
    sample->copy_from(nullptr, area_.origin());
    if (sample_ && !compare_tiles(sample_->pixels(), sample->pixels()).empty()) changed_at_ = Clock::now();
    sample_ = std::move(sample);
    sample_due_ = Clock::now() + kSamplePeriod;
  }

 private:
  static constexpr Duration kSamplePeriod = 900ms;  // every second check
  static constexpr Duration kGrace = 500ms;

  Rect area_;
  std::shared_ptr<bool> stalled_;
  std::unique_ptr<Dib> sample_;
  TimePoint sample_due_;
  TimePoint changed_at_ = kNever;
};

class DxgiBackend : public WindowsBackend {
 public:
  DxgiBackend(BackendParts parts, bool for_window)
      : WindowsBackend(std::move(parts)), for_window_(for_window) {}

  Traits traits() const override { return {.name = "dxgi", .unsuitable = for_window_ ? kNoWindows : ""}; }

  // Outputs are listed even where none can be duplicated, so a trial duplication decides whether this backend
  // works.
  std::vector<MonitorInfo> monitors() override {
    const PhysicalPixels physical;
    const std::vector<Output> outputs = displays_.outputs();
    for (const Output& output : outputs) {
      try {
        const Duplication trial(output, displays_.gpu_for(output), nullptr, {});
        break;
      } catch (const CallFailure& failure) {
        // A locked screen does not rule the backend out. Nor does this program's own capture of the output,
        // which gives E_INVALIDARG.
        if (failure.kind() == Kind::kPaused || failure.result() == E_INVALIDARG) break;
        if (&output == &outputs.back()) throw;
      }
    }
    return monitors_of(outputs);
  }

  std::unique_ptr<Source> open(const SourceRequest& request) override {
    if (!request.options.window.empty()) throw SourceFailure(Kind::kNoTarget, kNoWindows);
    Waiter waiter(request.stop);
    const TimePoint deadline = Clock::now() + (last_open_worked_ ? kModeChangeTimeout : 0s);
    last_open_worked_ = false;
    for (;;) {
      try {
        std::unique_ptr<Source> source = duplicate(request);
        last_open_worked_ = true;
        return source;
      } catch (const CallFailure& failure) {
        if (!may_be_mode_change(failure) || waiter.expired(deadline)) throw;
      }
      waiter.sleep_until(Clock::now() + kModeChangeRetry);
    }
  }

 private:
  static constexpr const char* kNoWindows =
      "dxgi captures only monitors; for a window, use the backend wgc or gdi";

  std::unique_ptr<Source> duplicate(const SourceRequest& request) {
    const PhysicalPixels physical;
    attach_input_desktop();
    const bool remote = is_remote_session();
    if (remote && *stalled_) throw remote_stall();
    *stalled_ = false;

    const auto pointer = std::make_shared<DesktopPointer>();
    const auto open_screen = [&](const Output& output, const auto& gpu) -> std::unique_ptr<Screen> {
      if (remote) return std::make_unique<RemoteDuplication>(output, gpu, pointer, request.log, stalled_);
      return std::make_unique<Duplication>(output, gpu, pointer, request.log);
    };
    return displays_.open_monitors(request, memory(), open_screen);
  }

  bool for_window_;
  bool last_open_worked_ = false;
  Displays displays_;
  std::shared_ptr<bool> stalled_ = std::make_shared<bool>();  // since this remote session began
};

}  // namespace

std::unique_ptr<Backend> make_dxgi_backend(BackendParts parts, bool for_window) {
  return std::make_unique<DxgiBackend>(std::move(parts), for_window);
}

}  // namespace framewire::win32
