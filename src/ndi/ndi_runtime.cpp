#include "ndi/ndi_runtime.hpp"

#include "framewire/error.hpp"
#include "ndi/runtime_files.hpp"
#include "os/config_folder.hpp"

namespace framewire::ndi {
namespace {

constexpr std::string_view kWhereToGetIt =
    "get NDI Tools (Windows) or the NDI SDK (Linux) from https://ndi.video";

SharedLibrary load_runtime(const Log& log) {
  for (const std::filesystem::path& file : ndi_runtime_candidates()) {
    try {
      return SharedLibrary(file);
    } catch (const Error& error) {
      // A file that exists but does not load usually lacks a library of its own, and only the loader's reason
      // names that library.
      if (std::error_code ignored; file.has_parent_path() && std::filesystem::exists(file, ignored)) {
        throw Error(ErrorCode::kNoNdiRuntime,
                    printable(fmt::format("cannot load the NDI runtime {} ({}): install what it lacks, or {}",
                                          to_utf8(file), error.what(), kWhereToGetIt)));
      }
      log.debug("ndi: tried {}: {}", to_utf8(file), error.what());
    }
  }
  throw Error(ErrorCode::kNoNdiRuntime,
              fmt::format("the NDI runtime was not found: {}, or set NDI_RUNTIME_DIR_V6 to its folder",
                          kWhereToGetIt));
}

}  // namespace

Runtime::Runtime(const Log& log) : library_(load_runtime(log)), destroy_(find<void()>("NDIlib_destroy")) {
  log.debug("ndi: loaded {}", find<const char*()>("NDIlib_version")());
  if (!find<bool()>("NDIlib_initialize")())
    throw Error("the NDI runtime does not start: it needs a CPU with SSE4.2");
}

Runtime::~Runtime() { destroy_(); }

SharedLibrary::Function Runtime::require(const char* name) const {
  const SharedLibrary::Function function = library_.find(name);
  if (!function)
    throw Error(fmt::format("the NDI runtime is too old, as it lacks {}: {}", name, kWhereToGetIt));
  return function;
}

}  // namespace framewire::ndi
