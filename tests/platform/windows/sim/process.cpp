// What a program can ask for itself: power requests, priorities and a finer timer tick.

#include "platform/windows/sim/parts.hpp"

namespace framewire::sim {
namespace {

constexpr LONG kPrivilegeNotHeld = LONG(0xc0000061);

bool privilege_enabled = false;

// Wine refuses these. An event stands for each request, and has a name, so it can be found until it is
// closed.
std::wstring power_request_name() { return L"power request " + std::to_wstring(GetCurrentProcessId()); }

void hook_power(Hooks& hooks) {
  hooks.add("PowerCreateRequest",
            [](REASON_CONTEXT*) { return CreateEventW(nullptr, TRUE, FALSE, power_request_name().c_str()); });
  hooks.add("PowerSetRequest", [](HANDLE, POWER_REQUEST_TYPE type) -> BOOL {
    if (type == PowerRequestDisplayRequired) machine().enter("keep the display on");
    if (type == PowerRequestSystemRequired) machine().enter("keep the system on");
    return TRUE;
  });
  hooks.add("SetThreadExecutionState", [](EXECUTION_STATE state) -> EXECUTION_STATE {
    const auto lock = machine().lock();
    if (state == ES_DISPLAY_REQUIRED) machine().quirks.display_asleep = false;
    return ES_CONTINUOUS;
  });
}

void hook_gpu_priority(Hooks& hooks) {
  hooks.add("AdjustTokenPrivileges", [](HANDLE, BOOL, TOKEN_PRIVILEGES* wanted) -> BOOL {
    constexpr DWORD kIncreaseBasePriority = 14;
    const auto lock = machine().lock();
    const auto [id, attributes] = wanted->Privileges[0];
    if (id.LowPart == kIncreaseBasePriority) {
      privilege_enabled = attributes == SE_PRIVILEGE_ENABLED && machine().quirks.administrator;
    }
    return TRUE;  // also if the token lacks it
  });
  hooks.add("D3DKMTGetProcessSchedulingPriorityClass", [](HANDLE, int* value) -> LONG {
    const auto lock = machine().lock();
    *value = machine().requests.gpu_class;
    return 0;
  });
  hooks.add("D3DKMTSetProcessSchedulingPriorityClass", [](HANDLE, int value) -> LONG {
    const auto lock = machine().lock();
    if (value > 4) breach("the real-time GPU class, which can freeze a driver");
    if (value > 2 && !privilege_enabled) return kPrivilegeNotHeld;
    machine().requests.gpu_class = value;
    return 0;
  });
}

void hook_cpu_priority(Hooks& hooks) {
  hooks.add("AvSetMmThreadCharacteristicsW", [](const wchar_t* task, DWORD*) -> HANDLE {
    const auto lock = machine().lock();
    if (std::wstring(task) != L"Capture") return nullptr;
    ++machine().requests.capture_threads;
    return reinterpret_cast<HANDLE>(std::uintptr_t{GetCurrentThreadId()});
  });
  hooks.add("AvRevertMmThreadCharacteristics", [](std::uintptr_t task) -> BOOL {
    const auto lock = machine().lock();
    if (task != GetCurrentThreadId()) breach("a thread's multimedia class was reverted by another thread");
    --machine().requests.capture_threads;
    return TRUE;
  });
  hooks.add("SetProcessInformation", [](HANDLE, int kind, PROCESS_POWER_THROTTLING_STATE* state) -> BOOL {
    const auto lock = machine().lock();
    const ULONG known = machine().quirks.windows_11 ? 5 : 1;
    if (kind != 4 || state->Version != 1 || (state->ControlMask & ~known) != 0) return FALSE;
    machine().requests.unthrottled = state->ControlMask & ~state->StateMask;
    return TRUE;
  });
  hooks.add("timeBeginPeriod", [](UINT period_ms) -> UINT {
    machine().change([&](Machine& state) { state.requests.fine_ticks += period_ms == 1; });
    return 0;
  });
  hooks.add("timeEndPeriod", [](UINT period_ms) -> UINT {
    machine().change([&](Machine& state) { state.requests.fine_ticks -= period_ms == 1; });
    return 0;
  });
}

}  // namespace

void hook_process(Hooks& hooks) {
  privilege_enabled = false;
  hook_power(hooks);
  hook_gpu_priority(hooks);
  hook_cpu_priority(hooks);
}

bool has_power_request() {
  return win32::Owned<HANDLE>(OpenEventW(SYNCHRONIZE, FALSE, power_request_name().c_str())) != nullptr;
}

// Windows 11 also takes the fine tick from a process whose window is covered, unless that has objected.
Duration rounded_to_tick(Duration timeout) {
  constexpr Duration kTick = 15'625us;
  const auto lock = machine().lock();
  const Requests& requests = machine().requests;
  const bool honoured = !machine().quirks.windows_11 || (requests.unthrottled & 4) != 0;
  if (timeout == 0s || (requests.fine_ticks > 0 && honoured)) return timeout;
  machine().enter("a wait on the coarse tick");
  return (timeout + kTick - 1ns) / kTick * kTick;
}

}  // namespace framewire::sim
