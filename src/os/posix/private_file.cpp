#include "os/private_file.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>

#include <cerrno>
#include <cstdio>
#include <string>

#include "os/posix/descriptor.hpp"

namespace framewire::private_file {
namespace {

void require(bool succeeded) {
  if (!succeeded) throw std::system_error(errno, std::generic_category());
}

void make_private_folders(const std::filesystem::path& folder) {
  if (folder.empty() || access(folder.c_str(), F_OK) == 0) return;
  make_private_folders(folder.parent_path());
  require(mkdir(folder.c_str(), 0700) == 0 || errno == EEXIST);
}

void write_to_disk(const Descriptor& file, std::string_view contents) {
  while (!contents.empty()) {
    const ssize_t count = write(file.get(), contents.data(), contents.size());
    require(count >= 0 || errno == EINTR);
    if (count > 0) contents.remove_prefix(static_cast<std::size_t>(count));
  }
  require(fsync(file.get()) == 0);
}

// The file has no name until it is complete, so a killed program leaves no partial file. Returns false where
// the file system cannot make a nameless file.
bool write_then_name(const std::filesystem::path& path, std::string_view contents) {
  const Descriptor file(open(path.parent_path().c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, 0600));
  if (!file) return false;
  write_to_disk(file, contents);
  const std::string nameless = "/proc/self/fd/" + std::to_string(file.get());
  return linkat(AT_FDCWD, nameless.c_str(), AT_FDCWD, path.c_str(), AT_SYMLINK_FOLLOW) == 0;
}

void name_then_write(const std::filesystem::path& path, std::string_view contents) {
  const Descriptor file(open(path.c_str(), O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, 0600));
  require(static_cast<bool>(file));
  write_to_disk(file, contents);
}

}  // namespace

void with_folder_locked(const std::filesystem::path& folder, const std::function<void()>& work) {
  make_private_folders(folder);
  const Descriptor lock(open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  require(static_cast<bool>(lock));
  // Other failures are ignored: NFS cannot lock a folder, and files must still be stored there.
  while (flock(lock.get(), LOCK_EX) != 0 && errno == EINTR) {
  }
  work();
}

void put(const std::filesystem::path& path, const std::filesystem::path& draft, std::string_view contents) {
  if (!std::filesystem::exists(path) && write_then_name(path, contents)) return;
  if (!write_then_name(draft, contents)) name_then_write(draft, contents);
  require(rename(draft.c_str(), path.c_str()) == 0);
}

}  // namespace framewire::private_file
