#include "os/user_file.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

#include "os/posix/descriptor.hpp"
#include "os/posix/pipes.hpp"

namespace framewire {
namespace {

[[noreturn]] void throw_file_error() { throw std::system_error(errno, std::generic_category()); }

bool has_access_list(const std::filesystem::path& path) {
  return getxattr(path.c_str(), "system.posix_acl_access", nullptr, 0) > 0;
}

}  // namespace

void write_into_file(const std::filesystem::path& path, std::uint64_t offset, ByteSpan bytes) {
  const Descriptor file(open(path.c_str(), O_WRONLY | O_CLOEXEC | O_NOCTTY));
  if (!file) throw_file_error();
  if (offset > 0 && lseek(file.get(), static_cast<off_t>(offset), SEEK_SET) < 0) throw_file_error();
  while (!bytes.empty()) {
    const ssize_t written = write_without_sigpipe(file.get(), bytes);
    if (written < 0 && errno != EINTR) throw_file_error();
    if (written > 0) bytes = bytes.subspan(static_cast<std::size_t>(written));
  }
  // Pipes and devices cannot be synced, and answer with one of these two codes.
  if (fsync(file.get()) != 0 && errno != EINVAL && errno != EROFS) throw_file_error();
}

bool make_draft(const std::filesystem::path& draft, const std::filesystem::path& path) {
  struct stat old {};
  const bool replaces = stat(path.c_str(), &old) == 0;
  if (replaces && access(path.c_str(), W_OK) != 0) throw_file_error();
  const Descriptor file(open(draft.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, replaces ? 0600 : 0666));
  if (!replaces && !file) throw_file_error();
  if (!replaces) return true;

  const bool is_alike = file && !has_access_list(path) && !has_access_list(draft) &&
                        fchown(file.get(), old.st_uid, old.st_gid) == 0 &&
                        fchmod(file.get(), old.st_mode & ALLPERMS) == 0;
  if (file && !is_alike) unlink(draft.c_str());
  return is_alike;
}

}  // namespace framewire
