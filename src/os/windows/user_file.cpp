#include "os/user_file.hpp"

#include <windows.h>

#include <system_error>

#include "os/windows/handle.hpp"

namespace framewire {
namespace {

[[noreturn]] void throw_file_error() {
  throw std::system_error(static_cast<int>(GetLastError()), std::system_category());
}

win32::OwnedHandle open_to_write(const std::filesystem::path& path, DWORD disposition) {
  const HANDLE file = CreateFileW(path.c_str(), GENERIC_WRITE, FILE_SHARE_READ | FILE_SHARE_WRITE, nullptr,
                                  disposition, FILE_ATTRIBUTE_NORMAL, nullptr);
  if (file == INVALID_HANDLE_VALUE) throw_file_error();
  return win32::OwnedHandle(file);
}

}  // namespace

void write_into_file(const std::filesystem::path& path, std::uint64_t offset, ByteSpan bytes) {
  const win32::OwnedHandle file = open_to_write(path, OPEN_EXISTING);
  const LARGE_INTEGER position{.QuadPart = static_cast<LONGLONG>(offset)};
  if (offset > 0 && !SetFilePointerEx(file.get(), position, nullptr, FILE_BEGIN)) throw_file_error();
  for (DWORD written = 0; !bytes.empty(); bytes = bytes.subspan(written)) {
    const auto count = static_cast<DWORD>(std::min<std::size_t>(bytes.size(), MAXDWORD));
    if (!WriteFile(file.get(), bytes.data(), count, &written, nullptr)) throw_file_error();
  }
  if (GetFileType(file.get()) == FILE_TYPE_DISK && !FlushFileBuffers(file.get())) throw_file_error();
}

bool make_draft(const std::filesystem::path& draft, const std::filesystem::path& path) {
  // A new file would get its folder's access list, and lose that of the file which it replaces.
  if (exists(path)) return false;
  open_to_write(draft, CREATE_NEW);
  return true;
}

}  // namespace framewire
