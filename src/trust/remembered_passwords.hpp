#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>

namespace framewire {

// The file of passwords that a viewer keeps. Each password belongs to one certificate, so no other server is
// ever given that password. Both functions throw Error for a damaged file, and leave the file as it is.
std::optional<std::string> remembered_password(const std::filesystem::path& path,
                                               const std::string& fingerprint);
// An empty `password` removes the entry.
void remember_password(const std::filesystem::path& path, const std::string& fingerprint,
                       const std::string& password);

// Maps each fingerprint to its password. Throws Error with the cause.
std::map<std::string, std::string> parse_remembered_passwords(std::string_view contents);

}  // namespace framewire
