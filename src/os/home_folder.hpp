#pragma once

#include <filesystem>

namespace framewire {

// Returns $HOME, or %USERPROFILE% on Windows, or an empty path if the variable is not set. Each platform
// folder defines this function.
std::filesystem::path home_folder();

}  // namespace framewire
