#include "platform/windows/control/integrity.hpp"

#include <optional>
#include <utility>

#include "os/windows/handle.hpp"
#include "os/windows/process_token.hpp"
#include "platform/windows/common/top_level.hpp"

namespace framewire::win32 {
namespace {

std::optional<DWORD> integrity_level_of(HANDLE process) {
  const OwnedHandle token = open_process_token(TOKEN_QUERY, process);
  if (!token) return std::nullopt;
  struct {
    TOKEN_MANDATORY_LABEL header;
    BYTE sid[SECURITY_MAX_SID_SIZE];
  } label{};
  DWORD size = 0;
  if (!GetTokenInformation(token.get(), TokenIntegrityLevel, &label, sizeof label, &size))
    return std::nullopt;
  return *GetSidSubAuthority(label.header.Label.Sid, 0);
}

}  // namespace

bool ForegroundIntegrity::outranks_this_process() {
  const HWND window = GetForegroundWindow();
  if (window == std::exchange(last_window_, window)) return outranks_;
  const OwnedHandle process(window ? OpenProcess(PROCESS_QUERY_LIMITED_INFORMATION, FALSE, process_of(window))
                                   : nullptr);
  const std::optional<DWORD> level = process ? integrity_level_of(process.get()) : std::nullopt;
  // A process that may not even be asked has the higher rights.
  outranks_ = level ? level > integrity_level_of(GetCurrentProcess())
                    : window && GetLastError() == ERROR_ACCESS_DENIED;
  return outranks_;
}

}  // namespace framewire::win32
