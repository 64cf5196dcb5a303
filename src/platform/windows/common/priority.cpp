#include "platform/windows/common/priority.hpp"

#include <avrt.h>
#include <timeapi.h>

#include <mutex>

#include "os/shared_library.hpp"
#include "os/windows/process_token.hpp"

namespace framewire::win32 {
namespace {

// Values of D3DKMT_SCHEDULINGPRIORITYCLASS. The next class up, real time, is known to freeze NVIDIA's driver.
constexpr int kNormalGpuClass = 2;
constexpr int kHighGpuClass = 4;
constexpr UINT kFineTickMs = 1;

// Windows keeps one of each setting for the process, so all captures share these counts.
struct ProcessSettings {
  std::mutex mutex;
  int gpu_priorities = 0;
  int gpu_class_before = kNormalGpuClass;
  int full_speeds = 0;
};

ProcessSettings& process_settings() {
  static ProcessSettings settings;
  return settings;
}

int gpu_class() {
  const auto get = SharedLibrary("gdi32.dll")
                       .find_as<LONG WINAPI(HANDLE, int*)>("D3DKMTGetProcessSchedulingPriorityClass");
  int value = 0;
  return get && get(GetCurrentProcess(), &value) == 0 ? value : kNormalGpuClass;
}

bool set_gpu_class(int value) {
  const auto set =
      SharedLibrary("gdi32.dll").find_as<LONG WINAPI(HANDLE, int)>("D3DKMTSetProcessSchedulingPriorityClass");
  return set && set(GetCurrentProcess(), value) == 0;
}

// An administrator has the privilege to raise priorities, but the privilege is off until a process enables
// it.
void enable_priority_privilege() {
  const OwnedHandle token = open_process_token(TOKEN_ADJUST_PRIVILEGES);
  if (!token) return;
  TOKEN_PRIVILEGES wanted{1, {{{}, SE_PRIVILEGE_ENABLED}}};
  if (!LookupPrivilegeValueW(nullptr, SE_INC_BASE_PRIORITY_NAME, &wanted.Privileges[0].Luid)) return;
  AdjustTokenPrivileges(token.get(), FALSE, &wanted, 0, nullptr, nullptr);
}

// Windows goes on deciding about the kinds of throttling that are not in `kinds`.
bool forbid_throttling(ULONG kinds) {
  PROCESS_POWER_THROTTLING_STATE state{.Version = PROCESS_POWER_THROTTLING_CURRENT_VERSION,
                                       .ControlMask = kinds};
  return SetProcessInformation(GetCurrentProcess(), ProcessPowerThrottling, &state, sizeof state) != FALSE;
}

}  // namespace

ThreadPriority::ThreadPriority(const wchar_t* task) {
  DWORD task_index = 0;
  task_ = AvSetMmThreadCharacteristicsW(task, &task_index);
}

ThreadPriority::~ThreadPriority() {
  if (task_) AvRevertMmThreadCharacteristics(task_);
}

GpuPriority::GpuPriority() {
  ProcessSettings& settings = process_settings();
  const std::scoped_lock lock(settings.mutex);
  if (settings.gpu_priorities == 0) settings.gpu_class_before = gpu_class();
  enable_priority_privilege();
  granted_ = set_gpu_class(std::max(kHighGpuClass, settings.gpu_class_before));
  ++settings.gpu_priorities;
}

GpuPriority::~GpuPriority() {
  ProcessSettings& settings = process_settings();
  const std::scoped_lock lock(settings.mutex);
  --settings.gpu_priorities;
  if (settings.gpu_priorities == 0) set_gpu_class(settings.gpu_class_before);
}

FullSpeed::FullSpeed() : has_fine_tick_(timeBeginPeriod(kFineTickMs) == TIMERR_NOERROR) {
  ProcessSettings& settings = process_settings();
  const std::scoped_lock lock(settings.mutex);
  // Windows 10 refuses a request that names the timer, which only Windows 11 throttles.
  constexpr ULONG kSpeed = PROCESS_POWER_THROTTLING_EXECUTION_SPEED;
  unthrottled_ = forbid_throttling(kSpeed | PROCESS_POWER_THROTTLING_IGNORE_TIMER_RESOLUTION) ||
                 forbid_throttling(kSpeed);
  ++settings.full_speeds;
}

FullSpeed::~FullSpeed() {
  if (has_fine_tick_) timeEndPeriod(kFineTickMs);
  ProcessSettings& settings = process_settings();
  const std::scoped_lock lock(settings.mutex);
  --settings.full_speeds;
  if (settings.full_speeds == 0) forbid_throttling(0);
}

}  // namespace framewire::win32
