#pragma once

#include <filesystem>
#include <optional>

#include "framewire/server.hpp"
#include "trust/credentials.hpp"

namespace framewire {

struct ServerCredentials {
  Credentials secrets;
  std::filesystem::path certificate_file;  // as ServerInfo's
};

// The credentials that the options give, completed from the stored ones. An insecure server has none.
std::optional<ServerCredentials> credentials_for(const ServerOptions& options);

}  // namespace framewire
