#include "os/shared_library.hpp"

#include <windows.h>

#include <system_error>

#include "framewire/error.hpp"
#include "os/system_error.hpp"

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
  if (!handle_) throw Error(message_of({error, std::system_category()}));
}

SharedLibrary::Function SharedLibrary::find(const char* name) const {
  return reinterpret_cast<Function>(GetProcAddress(static_cast<HMODULE>(handle_), name));
}

}  // namespace framewire
