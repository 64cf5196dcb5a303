#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>

namespace framewire {

// The file of passwords that a viewer keeps. Each is for one certificate, so no other server is ever given
// it. Both throw Error for a damaged file, and keep it.
std::optional<std::string> remembered_password(const std::filesystem::path& path,
                                               const std::string& fingerprint);
// An empty password forgets it.
void remember_password(const std::filesystem::path& path, const std::string& fingerprint,
                       const std::string& password);

// From the fingerprint to the password. Throws Error with the cause.
std::map<std::string, std::string> parse_remembered_passwords(std::string_view contents);

}  // namespace framewire
