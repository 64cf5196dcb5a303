#include "ndi/runtime_files.hpp"

#include <cstdlib>

namespace framewire {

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
