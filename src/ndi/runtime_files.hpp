#pragma once

#include <filesystem>
#include <vector>

namespace framewire {

// The files in which the NDI runtime may be found on this system, the best first. Each platform folder
// defines this function.
std::vector<std::filesystem::path> ndi_runtime_candidates();

}  // namespace framewire
