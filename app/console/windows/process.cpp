#include "app/console/process.hpp"

#include <fmt/format.h>
#include <windows.h>
// It needs windows.h first.
#include <shellapi.h>

#include <bit>
#include <mutex>

#include "os/shared_library.hpp"
#include "os/windows/handle.hpp"
#include "os/windows/wide.hpp"

namespace framewire::app {

// main() gets them in the ANSI code page, which loses most scripts.
std::vector<std::string> arguments(int /*argc*/, char** /*argv*/) {
  int count = 0;
  const Handle<wchar_t*, win32::free_local> words(CommandLineToArgvW(GetCommandLineW(), &count));
  std::vector<std::string> result;
  for (int i = 1; i < count; ++i) result.push_back(narrowed(words.get()[i]));
  return result;
}

Duration cpu_time() {
  FILETIME created{}, exited{}, kernel{}, user{};
  GetProcessTimes(GetCurrentProcess(), &created, &exited, &kernel, &user);
  return 100ns * (std::bit_cast<std::int64_t>(kernel) + std::bit_cast<std::int64_t>(user));
}

std::string system_name() {
  // GetVersionEx would claim Windows 8, as the program has no manifest.
  const SharedLibrary ntdll("ntdll.dll");
  OSVERSIONINFOW version{.dwOSVersionInfoSize = sizeof(version)};
  ntdll.find_as<LONG WINAPI(OSVERSIONINFOW*)>("RtlGetVersion")(&version);
  const auto wine_version = ntdll.find_as<const char*()>("wine_get_version");
  return fmt::format("Windows {}.{}.{}{}", version.dwMajorVersion, version.dwMinorVersion,
                     version.dwBuildNumber, wine_version ? fmt::format(" (Wine {})", wine_version()) : "");
}

// Windows passes its handler no context, so this has to be static.
struct SignalWatcher::Impl {
  static inline std::mutex mutex;
  static inline std::function<void()> on_signal;

  static BOOL WINAPI handle(DWORD /*event*/) {
    const std::scoped_lock lock(mutex);
    if (on_signal) on_signal();
    return TRUE;
  }
};

SignalWatcher::SignalWatcher(std::function<void()> on_signal) {
  Impl::on_signal = std::move(on_signal);
  SetConsoleCtrlHandler(Impl::handle, TRUE);
}

SignalWatcher::~SignalWatcher() {
  const std::scoped_lock lock(Impl::mutex);
  Impl::on_signal = nullptr;
}

}  // namespace framewire::app
