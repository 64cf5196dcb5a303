#include "os/config_folder.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>

#include <cerrno>
#include <cstdio>
#include <cstdlib>

#include "framewire/error.hpp"
#include "os/posix/descriptor.hpp"

namespace framewire {
namespace {

bool make_private_folders(const std::filesystem::path& folder) {
  if (folder.empty() || access(folder.c_str(), F_OK) == 0) return true;
  return make_private_folders(folder.parent_path()) && (mkdir(folder.c_str(), 0700) == 0 || errno == EEXIST);
}

bool write_to_disk(const Descriptor& file, std::string_view contents) {
  while (!contents.empty()) {
    const ssize_t count = write(file.get(), contents.data(), contents.size());
    if (count < 0 && errno != EINTR) return false;
    if (count > 0) contents.remove_prefix(static_cast<std::size_t>(count));
  }
  return fsync(file.get()) == 0;
}

bool publish(const char* draft, const char* path, IfExists if_exists) {
  if (if_exists == IfExists::kReplace) return rename(draft, path) == 0;
  if (renameat2(AT_FDCWD, draft, AT_FDCWD, path, RENAME_NOREPLACE) == 0) return true;
  // NFS cannot rename like that, but it can link.
  return errno != EEXIST && link(draft, path) == 0 && unlink(draft) == 0;
}

}  // namespace

std::filesystem::path config_folder() {
  // The XDG specification says to ignore a relative path.
  if (const char* config = std::getenv("XDG_CONFIG_HOME"); config && *config == '/') {
    return std::filesystem::path(config) / "framewire";
  }
  if (const char* home = std::getenv("HOME"); home && *home) {
    return std::filesystem::path(home) / ".config" / "framewire";
  }
  throw Error("there is no config folder: set HOME or XDG_CONFIG_HOME");
}

std::ifstream open_for_reading(const std::filesystem::path& path) {
  return std::ifstream(path, std::ios::binary);
}

bool write_private_file(const std::filesystem::path& path, std::string_view contents, IfExists if_exists) {
  const auto failure = [&](int code) {
    return Error(fmt::format("cannot write {}: {}", to_utf8(path), std::generic_category().message(code)));
  };
  std::string draft = path.string() + ".XXXXXX";
  if (!make_private_folders(path.parent_path())) throw failure(errno);
  const Descriptor file(mkostemp(draft.data(), O_CLOEXEC));  // Its mode is 0600.
  if (!file) throw failure(errno);
  if (write_to_disk(file, contents) && publish(draft.c_str(), path.c_str(), if_exists)) return true;

  const int code = errno;
  unlink(draft.c_str());
  if (code == EEXIST && if_exists == IfExists::kKeep) return false;
  throw failure(code);
}

}  // namespace framewire
