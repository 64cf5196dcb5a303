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

// Those of the options, and the stored ones for what they leave open. Nothing for an insecure server.
std::optional<ServerCredentials> credentials_for(const ServerOptions& options);

}  // namespace framewire
