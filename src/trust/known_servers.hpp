#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "net/address.hpp"

namespace framewire {

// The file of fingerprints that the user has trusted. Both functions throw Error for a damaged file, and
// leave the file as it is.
std::optional<std::string> remembered_fingerprint(const std::filesystem::path& path,
                                                  const net::Address& server);
void remember_fingerprint(const std::filesystem::path& path, const net::Address& server,
                          const std::string& fingerprint);

// Maps "host:port" to the fingerprint. parse_known_servers() throws Error with the cause.
using KnownServers = std::map<std::string, std::string>;
KnownServers parse_known_servers(std::string_view contents);

}  // namespace framewire
