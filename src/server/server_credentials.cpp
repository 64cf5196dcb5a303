#include "server/server_credentials.hpp"

#include "base/log.hpp"
#include "net/crypto.hpp"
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

Credentials load_stored(bool with_control_password, const Log& log) {
  const std::filesystem::path file = credentials_file();
  Credentials stored =
      with_control_password ? load_with_control_password(file) : load_or_make_credentials(file);
  if (is_open_to_others(file)) {
    log.warn("{} holds the password and key, and is open to other users: run chmod 600 on it", to_utf8(file));
  }
  return stored;
}

}  // namespace

std::optional<ServerCredentials> credentials_for(const ServerOptions& options) {
  if (options.insecure) return std::nullopt;
  const Log log(options.log);
  std::optional<net::Identity> own;
  if (!options.certificate_file.empty())
    own = net::Identity::from_files(options.certificate_file, options.key_file);
  const auto given_or_made = [&](const std::string& given) {
    return given.empty() && options.one_time_passwords ? net::make_password() : given;
  };
  std::string password = given_or_made(options.password);
  std::string control_password = options.control ? given_or_made(options.control_password) : "";

  const bool lacks_control_password = options.control && control_password.empty();
  std::optional<Credentials> stored;
  if (!own || password.empty() || lacks_control_password) stored = load_stored(lacks_control_password, log);
  if (password.empty()) password = stored->password;
  if (lacks_control_password) control_password = stored->control_password;
  if (options.control &&
      (net::is_password(password, control_password) || net::is_password(control_password, password))) {
    throw UsageError("the control password is the same as the one for watching: change one of them");
  }
  if (own) return ServerCredentials{{password, *own, control_password}};

  if (stored->identity.has_expired()) {
    log.warn("the certificate has expired, which VNC viewers mind: renew the credentials, or delete {}",
             to_utf8(credentials_file()));
  }
  return ServerCredentials{{password, stored->identity, control_password},
                           export_certificate(stored->identity, log)};
}

}  // namespace framewire
