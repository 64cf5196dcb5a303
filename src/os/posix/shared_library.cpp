#include "os/shared_library.hpp"

#include <dlfcn.h>

#include "framewire/error.hpp"

namespace framewire {

SharedLibrary::SharedLibrary(const std::filesystem::path& file)
    : handle_(dlopen(file.c_str(), RTLD_NOW | RTLD_LOCAL)) {
  if (!handle_) throw Error(dlerror());
}

SharedLibrary::Function SharedLibrary::find(const char* name) const {
  return reinterpret_cast<Function>(dlsym(handle_, name));
}

}  // namespace framewire
