#pragma once

#include <string>
#include <string_view>

#include "framewire/password.hpp"

namespace framewire {

inline constexpr std::size_t kMaxPasswordBytes = 1024;

// As read_password_file(), for a file's contents. The message of an Error continues the words "the file ...".
std::string parse_password_file(std::string_view contents);

}  // namespace framewire
