#pragma once

#include <cstdint>
#include <filesystem>

#include "base/bytes.hpp"

// Writing to a file that the user named. Whatever is there stays what it is: a link, a pipe, or a file with
// its owner, its permissions and its other names. Each function throws std::system_error.
namespace framewire {

// Makes `bytes` all that the file holds. A full disk leaves an older file as it was.
void save_file(const std::filesystem::path& path, ByteSpan bytes);

// Adds all of `bytes` or none, and waits until they are on the disk.
void append_to_file(const std::filesystem::path& path, ByteSpan bytes);

// Each platform folder defines the next two.

// The file exists. Waits until the bytes are on the disk. A pipe or a device takes no offset but 0.
void write_into_file(const std::filesystem::path& path, std::uint64_t offset, ByteSpan bytes);

// Makes `draft`, a new and empty file, ready to take the place of `path`, which need not exist. Returns
// false, and leaves no draft, if only writing into the existing file would keep its owner and permissions.
bool make_draft(const std::filesystem::path& draft, const std::filesystem::path& path);

}  // namespace framewire
