#include "os/shared_library.hpp"

#include <dlfcn.h>

#include <cstdlib>

#include "framewire/error.hpp"

namespace framewire {

SharedLibrary::SharedLibrary(const std::filesystem::path& file)
    : handle_(dlopen(file.c_str(), RTLD_NOW | RTLD_LOCAL)) {
  if (!handle_) throw Error(dlerror());
}

SharedLibrary::Function SharedLibrary::find(const char* name) const {
  return reinterpret_cast<Function>(dlsym(handle_, name));
}

std::vector<std::filesystem::path> ndi_runtime_candidates() {
  std::vector<std::filesystem::path> files;
  const auto add = [&](const std::filesystem::path& folder) {
    files.insert(files.end(), {folder / "libndi.so.6", folder / "libndi.so.5"});
  };
  for (const char* variable : {"NDI_RUNTIME_DIR_V6", "NDI_RUNTIME_DIR_V5"}) {
    if (const char* folder = std::getenv(variable); folder && *folder) add(folder);
  }
  add("");
  // Where the runtime is commonly copied, and where some distributions' loaders do not look.
  add("/usr/local/lib");
  return files;
}

}  // namespace framewire
