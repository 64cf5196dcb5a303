#pragma once

#include <cstdlib>
#include <filesystem>

namespace framewire::test {

// Where scripts/fetch puts its tools.
inline std::filesystem::path cache_folder() {
  if (const char* folder = std::getenv("FRAMEWIRE_CACHE")) return folder;
  if (const char* folder = std::getenv("XDG_CACHE_HOME")) return std::filesystem::path(folder) / "framewire";
  return std::filesystem::path(std::getenv("HOME")) / ".cache/framewire";
}

inline std::filesystem::path ndi_runtime_folder() {
  const char* chosen = std::getenv("NDI_RUNTIME_DIR_V6");
  return chosen ? chosen : cache_folder() / "ndi";
}

inline std::filesystem::path mediamtx_program() {
  const char* chosen = std::getenv("FRAMEWIRE_MEDIAMTX");
  return chosen ? chosen : cache_folder() / "mediamtx";
}

}  // namespace framewire::test
