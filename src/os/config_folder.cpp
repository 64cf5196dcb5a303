#include "os/config_folder.hpp"

#include <fmt/format.h>

#include <array>
#include <cerrno>
#include <fstream>

#include "framewire/error.hpp"

namespace framewire {

std::optional<std::string> read_file(const std::filesystem::path& path, std::size_t max_bytes) {
  const auto failure = [&](std::string_view why) {
    return Error(fmt::format("cannot read {}: {}", to_utf8(path), why));
  };
  std::error_code error;
  const auto type = std::filesystem::status(path, error).type();
  if (type == std::filesystem::file_type::not_found) return std::nullopt;
  if (type == std::filesystem::file_type::directory) throw failure("it is a folder");
  std::ifstream file = open_for_reading(path);
  if (!file) throw failure(std::generic_category().message(errno));

  std::string contents;
  for (std::array<char, 4096> chunk{}; file;) {
    file.read(chunk.data(), chunk.size());
    contents.append(chunk.data(), static_cast<std::size_t>(file.gcount()));
    if (contents.size() > max_bytes) throw failure(fmt::format("it is longer than {} bytes", max_bytes));
  }
  if (file.bad()) throw failure(std::generic_category().message(errno));
  return contents;
}

std::string to_utf8(const std::filesystem::path& path) {
  const std::u8string text = path.u8string();
  return {text.begin(), text.end()};
}

}  // namespace framewire
