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

}  // namespace framewire::test
