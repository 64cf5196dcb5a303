#include "platform/windows/common/failure.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace framewire::win32 {
namespace {

struct Meaning {
  std::uint32_t code;
  std::string_view name;
  Kind kind;
  std::string_view advice;
};

constexpr std::string_view kLocked =
    "the screen is locked or shows a UAC prompt; capture resumes when that is closed";
constexpr std::string_view kSwitched = "the display mode or the desktop changed; capture restarts by itself";
constexpr std::string_view kReset = "the GPU was reset or removed; if it keeps happening, update its driver";
constexpr std::string_view kMissing = "this system lacks it; use another backend";
constexpr std::string_view kUnknown = "if it keeps happening, report it";

// docs/windows.md has the same table for users.
constexpr Meaning kMeanings[] = {
    {0x80070005, "E_ACCESSDENIED", Kind::kPaused, kLocked},
    {0x887a0028, "DXGI_ERROR_SESSION_DISCONNECTED", Kind::kPaused,
     "the remote desktop session is disconnected; reconnect, or move it to the console with tscon"},
    {0x887a0022, "DXGI_ERROR_NOT_CURRENTLY_AVAILABLE", Kind::kUnavailable,
     "too many programs are duplicating the desktop; close another recorder or remote desktop tool"},
    {0x80004001, "E_NOTIMPL", Kind::kUnavailable, kMissing},
    {0x80004002, "E_NOINTERFACE", Kind::kUnavailable, kMissing},
    {0x80040111, "CLASS_E_CLASSNOTAVAILABLE", Kind::kUnavailable, kMissing},
    {0x80040154, "REGDB_E_CLASSNOTREG", Kind::kUnavailable, kMissing},
    {0x80070424, "ERROR_SERVICE_DOES_NOT_EXIST", Kind::kUnavailable,
     "this account has no capture service; run framewire as the user who is logged in"},
    {0x80070001, "ERROR_INVALID_FUNCTION", Kind::kUnavailable,
     "a service or an SSH log-in has no screen; start framewire on the user's desktop"},
    {0x887a0004, "DXGI_ERROR_UNSUPPORTED", Kind::kLost,
     "this GPU cannot do it in this display mode; on a laptop with two GPUs, set framewire in Windows' "
     "Graphics settings to \"Power saving\", or to \"High performance\" if the monitor is wired to the fast "
     "GPU"},
    {0x887a0026, "DXGI_ERROR_ACCESS_LOST", Kind::kLost, kSwitched},
    {0x887a0025, "DXGI_ERROR_MODE_CHANGE_IN_PROGRESS", Kind::kLost, kSwitched},
    {0x887a0001, "DXGI_ERROR_INVALID_CALL", Kind::kLost, kSwitched},
    {0x887a002b, "DXGI_ERROR_ACCESS_DENIED", Kind::kLost, kSwitched},
    {0x00000080, "WAIT_ABANDONED", Kind::kLost, kSwitched},
    {0x80070006, "ERROR_INVALID_HANDLE", Kind::kLost, kSwitched},
    {0x887a0005, "DXGI_ERROR_DEVICE_REMOVED", Kind::kLost, kReset},
    {0x887a0006, "DXGI_ERROR_DEVICE_HUNG", Kind::kLost, kReset},
    {0x887a0007, "DXGI_ERROR_DEVICE_RESET", Kind::kLost, kReset},
    {0x887a0020, "DXGI_ERROR_DRIVER_INTERNAL_ERROR", Kind::kLost, kReset},
    {0x8007000e, "E_OUTOFMEMORY", Kind::kLost, "memory ran out; close other programs or capture a region"},
    {0x80070057, "E_INVALIDARG", Kind::kLost,
     "the target has gone, cannot be captured this way, or is already captured by this program; "
     "share one Capture, or use another backend"},
    {0x80004005, "E_FAIL", Kind::kLost, kUnknown},
};

SourceFailure explain(std::string_view call, HRESULT result) {
  const auto code = static_cast<std::uint32_t>(result);
  const auto* known = std::ranges::find(kMeanings, code, &Meaning::code);
  const Meaning meaning =
      known != std::end(kMeanings) ? *known : Meaning{code, "an unexpected result", Kind::kLost, kUnknown};
  const std::string reason =
      fmt::format("{} gave {} (0x{:08X}): {}", call, meaning.name, code, meaning.advice);
  if (meaning.kind == Kind::kPaused) return {meaning.kind, ErrorCode::kScreenLocked, reason};
  return {meaning.kind, reason};
}

}  // namespace

CallFailure::CallFailure(std::string_view call, HRESULT result)
    : SourceFailure(explain(call, result)), result_(result) {}

std::string CallFailure::summary() const {
  const std::string message = what();
  return message.substr(0, message.find("): ") + 1);
}

CallFailure last_failure_of(std::string_view call) {
  const DWORD error = GetLastError();
  return CallFailure(call, error == ERROR_SUCCESS ? E_FAIL : HRESULT_FROM_WIN32(error));
}

}  // namespace framewire::win32
