#pragma once

#include <filesystem>
#include <vector>

namespace framewire {

// A library loaded at run time. It is never unloaded, since threads of its own may outlive our last call.
// Each platform folder defines it.
class SharedLibrary {
 public:
  using Function = void (*)();

  // A bare file name is looked for in the system's places, which never include the current folder.
  // Throws Error with the system's reason.
  explicit SharedLibrary(const std::filesystem::path& file);

  // Null if there is none of this name.
  Function find(const char* name) const;

 private:
  void* handle_;
};

// The files that the NDI runtime may be on this system, the best first.
std::vector<std::filesystem::path> ndi_runtime_candidates();

}  // namespace framewire
