#pragma once

#include <filesystem>
#include <fstream>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

namespace framewire {

// Returns $XDG_CONFIG_HOME/framewire or ~/.config/framewire, and on Windows %APPDATA%\framewire. The folder
// may not exist yet. Throws Error if the environment names no such place.
std::filesystem::path config_folder();

// Returns the contents of a file or pipe, or nothing if the path does not exist. Throws Error if the file is
// unreadable or too long.
std::optional<std::string> read_file(const std::filesystem::path& path, std::size_t max_bytes = 1 << 20);

// The platform's step of read_file(). After a failure, errno has the cause.
std::ifstream open_for_reading(const std::filesystem::path& path);

enum class IfExists { kReplace, kKeep };

// Writes a file that only this user can read, and makes its folders. A reader sees either all of the old
// contents or all of the new, even after a crash. Returns false if an existing file was kept. Throws Error.
bool write_private_file(const std::filesystem::path& path, std::string_view contents,
                        IfExists if_exists = IfExists::kReplace);

// As write_private_file(), but `change` makes the new contents from the old ones, if there are any. No other
// framewire writes the file in between, so two programs that each add an entry at once lose neither entry.
using ChangeContents = std::function<std::string(const std::optional<std::string>&)>;
void change_private_file(const std::filesystem::path& path, const ChangeContents& change);

// Use this in messages, because path.string() gives the ANSI code page on Windows.
std::string to_utf8(const std::filesystem::path& path);

}  // namespace framewire
