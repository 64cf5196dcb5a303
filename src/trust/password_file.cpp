#include "trust/password_file.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.hpp"
#include "framewire/error.hpp"
#include "os/config_folder.hpp"
#include "os/text_file.hpp"

namespace framewire {

std::string parse_password_file(std::string_view contents) {
  const auto lines = text_lines(contents);
  if (lines.empty()) throw Error("is empty: write the password on its first line");
  if (std::ranges::any_of(lines, has_zero_byte)) throw Error(kZeroBytesProblem);
  // Any guess at a legacy code page would give a password that nobody can type.
  if (printable(lines[0]) != lines[0]) throw Error("is not plain Unicode text: save it as UTF-8");
  if (lines.size() > 1) throw Error("has more than one line: leave only the password in it");
  if (lines[0].size() > kMaxPasswordBytes) {
    throw Error(fmt::format("holds more than {} bytes: choose a shorter password", kMaxPasswordBytes));
  }
  return lines[0];
}

std::string read_password_file(const std::filesystem::path& path) {
  const auto contents = read_file(path, 16 * kMaxPasswordBytes);
  try {
    if (!contents) throw Error("does not exist: check the path");
    return parse_password_file(*contents);
  } catch (const Error& error) {
    throw Error(fmt::format("the password file {} {}", printable(to_utf8(path)), error.what()));
  }
}

}  // namespace framewire
