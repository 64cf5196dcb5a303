#include "server/server_credentials.hpp"

#include "base/log.hpp"
#include "os/config_folder.hpp"

namespace framewire {
namespace {

// Nobody should have to cut the certificate from beside the private key.
std::filesystem::path export_certificate(const net::Identity& identity, const Log& log) {
  std::filesystem::path file = config_folder() / "certificate.pem";
  try {
    if (const std::string pem = identity.certificates_pem(); read_file(file) != pem)
      write_private_file(file, pem);
    return file;
  } catch (const Error& error) {
    log.debug("there is no copy of the certificate: {}", error.what());
    return {};
  }
}

}  // namespace

std::optional<ServerCredentials> credentials_for(const ServerOptions& options) {
  if (options.insecure) return std::nullopt;
  std::optional<net::Identity> own;
  if (!options.certificate_file.empty())
    own = net::Identity::from_files(options.certificate_file, options.key_file);
  if (own && !options.password.empty()) return ServerCredentials{{options.password, *own}};

  const Log log(options.log);
  const std::filesystem::path file = config_folder() / "credentials";
  const Credentials stored = load_or_make_credentials(file);
  if (is_open_to_others(file)) {
    log.warn("{} holds the password and key, and is open to other users: run chmod 600 on it", to_utf8(file));
  }
  const std::string& password = options.password.empty() ? stored.password : options.password;
  if (own) return ServerCredentials{{password, *own}};

  if (stored.identity.has_expired()) {
    log.warn(
        "the certificate has expired, which VNC viewers mind: delete {} to get a new one, and a new password",
        to_utf8(file));
  }
  return ServerCredentials{{password, stored.identity}, export_certificate(stored.identity, log)};
}

}  // namespace framewire
