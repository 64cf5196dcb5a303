#include "ndi/runtime_files.hpp"

#include <cstdlib>

namespace framewire {

std::vector<std::filesystem::path> ndi_runtime_candidates() {
  std::vector<std::filesystem::path> files;
  const auto add = [&](const std::filesystem::path& folder) {
    files.insert(files.end(), {folder / "libndi.so.6", folder / "libndi.so.5"});
  };
  for (const char* variable : {"NDI_RUNTIME_DIR_V6", "NDI_RUNTIME_DIR_V5"}) {
    if (const char* folder = std::getenv(variable); folder && *folder) add(folder);
  }
  add("");
  // People commonly copy the runtime to this folder, and some distributions' loaders do not look there.
  add("/usr/local/lib");
  return files;
}

}  // namespace framewire
