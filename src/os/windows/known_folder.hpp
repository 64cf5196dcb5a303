#pragma once

#include <windows.h>
// shlobj.h needs windows.h first.
#include <shlobj.h>

#include <filesystem>

#include "framewire/error.hpp"
#include "os/windows/com_memory.hpp"
#include "os/windows/handle.hpp"

namespace framewire::win32 {

// A thread that acts for another user gets that user's folder. Throws Error.
inline std::filesystem::path known_folder(const KNOWNFOLDERID& id) {
  HANDLE user = nullptr;
  OpenThreadToken(GetCurrentThread(), TOKEN_QUERY | TOKEN_IMPERSONATE | TOKEN_DUPLICATE, /*OpenAsSelf=*/TRUE,
                  &user);
  const OwnedHandle user_owner(user);
  wchar_t* name = nullptr;
  const HRESULT result = SHGetKnownFolderPath(id, KF_FLAG_DONT_VERIFY, user, &name);
  const ComText owner(name);
  if (FAILED(result)) throw Error("Windows has no folder to store such files in");
  return name;
}

}  // namespace framewire::win32
