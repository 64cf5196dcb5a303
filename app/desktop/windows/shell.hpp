#pragma once

#include <windows.h>
// These need windows.h first.
#include <objbase.h>
#include <shellapi.h>

#include <array>
#include <optional>

#include "os/system_error.hpp"
#include "os/windows/waiter.hpp"

namespace framewire::app {

// The shell wants a single-threaded COM apartment on the calling thread.
class ShellApartment {
 public:
  ShellApartment() : result_(CoInitializeEx(nullptr, COINIT_APARTMENTTHREADED | COINIT_DISABLE_OLE1DDE)) {}
  ShellApartment(const ShellApartment&) = delete;
  ShellApartment& operator=(const ShellApartment&) = delete;
  ~ShellApartment() {
    if (SUCCEEDED(result_)) CoUninitialize();
  }

 private:
  HRESULT result_;
};

// Returns the process, if the request asks for it. Throws Error, which begins with `failure`.
inline win32::OwnedHandle shell_execute(SHELLEXECUTEINFOW request, std::string_view failure) {
  request.cbSize = sizeof request;
  request.fMask |= SEE_MASK_NOASYNC | SEE_MASK_FLAG_NO_UI;
  const ShellApartment apartment;
  if (!ShellExecuteExW(&request)) throw system_error(failure, static_cast<int>(GetLastError()));
  return win32::OwnedHandle(request.hProcess);
}

// Waits for the process to end. Returns nothing on a stop.
inline std::optional<DWORD> exit_code_of(HANDLE process, const std::stop_token& stop) {
  const win32::Event stopped;
  const std::stop_callback on_stop(stop, [&] { stopped.set(); });
  const std::array handles{process, stopped.handle()};
  DWORD code = 0;
  const bool has_ended =
      WaitForMultipleObjects(handles.size(), handles.data(), FALSE, INFINITE) == WAIT_OBJECT_0;
  return has_ended && GetExitCodeProcess(process, &code) ? std::optional(code) : std::nullopt;
}

}  // namespace framewire::app
