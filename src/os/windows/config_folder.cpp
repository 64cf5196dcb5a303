#include "os/config_folder.hpp"

#include <cerrno>
#include <cstdlib>

#include "framewire/error.hpp"
#include "os/timer.hpp"

namespace framewire {

std::filesystem::path config_folder() {
  const wchar_t* folder = _wgetenv(L"APPDATA");
  if (!folder || !*folder) throw Error("there is no config folder: set APPDATA");
  return std::filesystem::path(folder) / "framewire";
}

// Windows refuses for a moment while another process renames or scans the file.
std::ifstream open_for_reading(const std::filesystem::path& path) {
  const TimePoint deadline = Clock::now() + 250ms;
  while (true) {
    std::ifstream file(path, std::ios::binary);
    if (file || errno != EACCES || Clock::now() >= deadline) return file;
    sleep_until(Clock::now() + 10ms);
  }
}

}  // namespace framewire
