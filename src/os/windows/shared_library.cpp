#include "os/shared_library.hpp"

#include <windows.h>

#include <cstdlib>
#include <system_error>

#include "framewire/error.hpp"

namespace framewire {

SharedLibrary::SharedLibrary(const std::filesystem::path& file) {
  const bool bare = !file.has_parent_path();
  const std::filesystem::path path = bare ? file : std::filesystem::absolute(file);
  // A damaged file must give an error here, not a message box.
  DWORD old_mode = 0;
  SetThreadErrorMode(SEM_FAILCRITICALERRORS, &old_mode);
  handle_ = LoadLibraryExW(path.c_str(), nullptr,
                           LOAD_LIBRARY_SEARCH_DEFAULT_DIRS | (bare ? 0 : LOAD_LIBRARY_SEARCH_DLL_LOAD_DIR));
  const auto error = static_cast<int>(GetLastError());
  SetThreadErrorMode(old_mode, nullptr);
  if (!handle_) throw Error(std::system_category().message(error));
}

SharedLibrary::Function SharedLibrary::find(const char* name) const {
  return reinterpret_cast<Function>(GetProcAddress(static_cast<HMODULE>(handle_), name));
}

std::vector<std::filesystem::path> ndi_runtime_candidates() {
  const std::filesystem::path name = L"Processing.NDI.Lib.x64.dll";
  std::vector<std::filesystem::path> files;
  for (const wchar_t* variable : {L"NDI_RUNTIME_DIR_V6", L"NDI_RUNTIME_DIR_V5"}) {
    if (const wchar_t* folder = _wgetenv(variable); folder && *folder) files.push_back(folder / name);
  }
  files.push_back(name);
  return files;
}

}  // namespace framewire
