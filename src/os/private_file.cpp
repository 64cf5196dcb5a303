#include "os/private_file.hpp"

#include <fmt/format.h>

#include "framewire/error.hpp"
#include "os/config_folder.hpp"
#include "os/system_error.hpp"

namespace framewire {
namespace {

// `new_contents` runs under the folder's lock. If it returns nothing, the file is left as it is.
void store(const std::filesystem::path& path,
           const std::function<std::optional<std::string>()>& new_contents) {
  try {
    // People replace a settings file with a link into a folder of their own. Writing to the link's target
    // keeps the link.
    const std::filesystem::path file = std::filesystem::weakly_canonical(std::filesystem::absolute(path));
    const std::filesystem::path draft = std::filesystem::path(file) += ".framewire-draft";
    private_file::with_folder_locked(file.parent_path(), [&] {
      std::error_code ignored;
      // A killed program may have left a draft behind.
      std::filesystem::remove(draft, ignored);
      try {
        if (const auto contents = new_contents()) private_file::put(file, draft, *contents);
      } catch (...) {
        std::filesystem::remove(draft, ignored);
        throw;
      }
    });
  } catch (const std::system_error& error) {
    throw Error(fmt::format("cannot write {}: {}", to_utf8(path), message_of(error.code())));
  }
}

}  // namespace

bool write_private_file(const std::filesystem::path& path, std::string_view contents, IfExists if_exists) {
  bool kept = false;
  store(path, [&] {
    kept = if_exists == IfExists::kKeep && exists(std::filesystem::symlink_status(path));
    return kept ? std::nullopt : std::optional(std::string(contents));
  });
  return !kept;
}

void change_private_file(const std::filesystem::path& path, const ChangeContents& change) {
  store(path, [&] { return change(read_file(path)); });
}

}  // namespace framewire
