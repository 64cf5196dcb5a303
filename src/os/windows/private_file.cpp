#include "os/private_file.hpp"

#include <windows.h>
// sddl.h needs windows.h first.
#include <sddl.h>

#include <string>

#include "os/windows/handle.hpp"
#include "os/windows/require.hpp"

namespace framewire::private_file {
namespace {

void release_mutex(HANDLE mutex) { ReleaseMutex(mutex); }

// The descriptor gives full access to this user and none to anyone else, and inherits nothing from the
// folder.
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

// One mutex serves all folders, since writes are rare and short.
void with_folder_locked(const std::filesystem::path& folder, const std::function<void()>& work) {
  std::filesystem::create_directories(folder);
  const win32::OwnedHandle mutex(CreateMutexW(nullptr, FALSE, L"Local\\framewire-stored-files"));
  // The mutex cannot be opened while an elevated framewire holds it. Files must still be stored then.
  const bool locked = mutex && WaitForSingleObject(mutex.get(), INFINITE) != WAIT_FAILED;
  const Handle<void, release_mutex> lock(locked ? mutex.get() : nullptr);
  work();
}

void put(const std::filesystem::path& path, const std::filesystem::path& draft, std::string_view contents) {
  write_to_disk(draft, contents);
  win32::require(
      MoveFileExW(draft.c_str(), path.c_str(), MOVEFILE_WRITE_THROUGH | MOVEFILE_REPLACE_EXISTING));
}

}  // namespace framewire::private_file
