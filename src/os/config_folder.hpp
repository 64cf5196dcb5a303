#pragma once

#include <filesystem>
#include <fstream>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

namespace framewire {

// $XDG_CONFIG_HOME/framewire or ~/.config/framewire; on Windows, %APPDATA%\framewire. It may not exist yet.
// Throws Error if the environment names no such place.
std::filesystem::path config_folder();

// The contents of a file or pipe, or nothing if it does not exist. Throws Error if it is unreadable or too
// long.
std::optional<std::string> read_file(const std::filesystem::path& path, std::size_t max_bytes = 1 << 20);

// For read_file(). Each platform folder defines it; errno tells why it failed.
std::ifstream open_for_reading(const std::filesystem::path& path);

enum class IfExists { kReplace, kKeep };

// Writes a file that only this user can read, making its folders. Readers, and a crash, leave either all of
// the old contents or all of the new. Returns false if it kept an existing file. Throws Error.
bool write_private_file(const std::filesystem::path& path, std::string_view contents,
                        IfExists if_exists = IfExists::kReplace);

// The same for contents that follow from the old ones, if there are any. No other framewire writes the file
// in between, so two that add an entry at once lose neither.
using ChangeContents = std::function<std::string(const std::optional<std::string>&)>;
void change_private_file(const std::filesystem::path& path, const ChangeContents& change);

// For messages: path.string() uses the ANSI code page on Windows.
std::string to_utf8(const std::filesystem::path& path);

}  // namespace framewire
