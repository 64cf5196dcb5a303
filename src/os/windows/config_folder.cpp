#include "os/config_folder.hpp"

#include <fmt/format.h>
#include <windows.h>
// It needs windows.h first.
#include <sddl.h>

#include <cerrno>
#include <cstdlib>

#include "framewire/error.hpp"
#include "os/timer.hpp"
#include "os/windows/handle.hpp"
#include "os/windows/require.hpp"

namespace framewire {
namespace {

// Full access for this user, none for anyone else, and nothing inherited from the folder.
Handle<void, win32::free_local> private_descriptor() {
  HANDLE token = nullptr;
  win32::require(OpenProcessToken(GetCurrentProcess(), TOKEN_QUERY, &token));
  const win32::OwnedHandle token_owner(token);
  struct {
    TOKEN_USER header;
    BYTE sid[SECURITY_MAX_SID_SIZE];
  } user{};
  DWORD size = 0;
  win32::require(GetTokenInformation(token, TokenUser, &user, sizeof user, &size));
  wchar_t* sid = nullptr;
  win32::require(ConvertSidToStringSidW(user.header.User.Sid, &sid));
  const Handle<wchar_t, win32::free_local> sid_owner(sid);
  const std::wstring rule = L"D:P(A;;FA;;;" + std::wstring(sid) + L")";
  PSECURITY_DESCRIPTOR descriptor = nullptr;
  win32::require(ConvertStringSecurityDescriptorToSecurityDescriptorW(rule.c_str(), SDDL_REVISION_1,
                                                                      &descriptor, nullptr));
  return Handle<void, win32::free_local>(descriptor);
}

void write_to_disk(const std::filesystem::path& path, std::string_view contents) {
  const auto descriptor = private_descriptor();
  SECURITY_ATTRIBUTES attributes{sizeof(SECURITY_ATTRIBUTES), descriptor.get(), FALSE};
  HANDLE file =
      CreateFileW(path.c_str(), GENERIC_WRITE, 0, &attributes, CREATE_NEW, FILE_ATTRIBUTE_NORMAL, nullptr);
  win32::require(file != INVALID_HANDLE_VALUE);
  const win32::OwnedHandle owner(file);
  DWORD written = 0;
  win32::require(WriteFile(file, contents.data(), static_cast<DWORD>(contents.size()), &written, nullptr));
  win32::require(FlushFileBuffers(file));
}

}  // namespace

std::filesystem::path config_folder() {
  const wchar_t* folder = _wgetenv(L"APPDATA");
  if (!folder || !*folder) throw Error("there is no config folder: set APPDATA");
  return std::filesystem::path(folder) / "framewire";
}

// Windows refuses for a moment while another process renames or scans the file.
std::ifstream open_for_reading(const std::filesystem::path& path) {
  const TimePoint deadline = Clock::now() + 250ms;
  while (true) {
    std::ifstream file(path, std::ios::binary);
    if (file || errno != EACCES || Clock::now() >= deadline) return file;
    sleep_until(Clock::now() + 10ms);
  }
}

bool write_private_file(const std::filesystem::path& path, std::string_view contents, IfExists if_exists) {
  std::filesystem::path draft = path;
  draft += fmt::format(".{}-{}", GetCurrentThreadId(), GetTickCount64());
  const bool replace = if_exists == IfExists::kReplace;
  try {
    if (path.has_parent_path()) std::filesystem::create_directories(path.parent_path());
    write_to_disk(draft, contents);
    win32::require(MoveFileExW(draft.c_str(), path.c_str(),
                               MOVEFILE_WRITE_THROUGH | (replace ? MOVEFILE_REPLACE_EXISTING : 0)));
    return true;
  } catch (const std::system_error& error) {
    DeleteFileW(draft.c_str());
    if (std::error_code ignored; !replace && std::filesystem::exists(path, ignored)) return false;
    throw Error(fmt::format("cannot write {}: {}", to_utf8(path), error.code().message()));
  }
}

}  // namespace framewire
