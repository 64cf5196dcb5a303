#include "platform/windows/common/windows_backend.hpp"

#include <optional>

#include "platform/windows/common/priority.hpp"
#include "platform/windows/common/top_level.hpp"

namespace framewire::win32 {
namespace {

// Wakes the display, and keeps it on until the handle is closed. A display that sleeps makes no frames, and
// may not even be listed.
Owned<HANDLE> keep_display_awake() {
  // A power request only keeps a display on. This call wakes a display that is off.
  SetThreadExecutionState(ES_DISPLAY_REQUIRED);
  wchar_t why[] = L"The screen is being captured";
  REASON_CONTEXT reason{.Version = POWER_REQUEST_CONTEXT_VERSION,
                        .Flags = POWER_REQUEST_CONTEXT_SIMPLE_STRING};
  reason.Reason.SimpleReasonString = why;
  HANDLE request = PowerCreateRequest(&reason);
  if (request == INVALID_HANDLE_VALUE) return nullptr;
  PowerSetRequest(request, PowerRequestDisplayRequired);
  PowerSetRequest(request, PowerRequestSystemRequired);  // or the machine sleeps, and the display with it
  return Owned<HANDLE>(request);
}

struct WhileWatched {
  Owned<HANDLE> power_request = keep_display_awake();
  ThreadPriority thread_priority;
  std::optional<FullSpeed> full_speed;
};

}  // namespace

std::vector<WindowInfo> WindowsBackend::windows() { return list_windows(); }

std::shared_ptr<void> WindowsBackend::begin_watching(const CaptureOptions& options) {
  const auto settings = std::make_shared<WhileWatched>();
  if (options.prioritise_process) settings->full_speed.emplace();
  return settings;
}

}  // namespace framewire::win32
