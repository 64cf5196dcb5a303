#pragma once

#include <filesystem>
#include <vector>

namespace framewire {

// The files that the NDI runtime may be on this system, the best first. Each platform folder defines it.
std::vector<std::filesystem::path> ndi_runtime_candidates();

}  // namespace framewire
