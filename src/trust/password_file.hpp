#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace framewire::net {

inline constexpr std::size_t kMaxPasswordBytes = 1024;

// The one line of a file in UTF-8 or UTF-16, as UTF-8 and without the blanks round it. Throws Error if the
// file is missing, empty or anything but one line of text.
std::string read_password_file(const std::filesystem::path& path);

// The same for a file's contents. Its Error continues "the file ...".
std::string parse_password_file(std::string_view contents);

}  // namespace framewire::net
