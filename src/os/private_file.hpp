#pragma once

#include <filesystem>
#include <functional>
#include <string_view>

// The steps of write_private_file() and change_private_file(). Each platform folder defines these functions,
// which throw std::system_error.
namespace framewire::private_file {

// Makes the folder, and runs `work` while no other thread or program is in this function for the same folder.
void with_folder_locked(const std::filesystem::path& folder, const std::function<void()>& work);

// Gives `path` these contents atomically. `draft` is an unused name for a temporary file.
void put(const std::filesystem::path& path, const std::filesystem::path& draft, std::string_view contents);

}  // namespace framewire::private_file
