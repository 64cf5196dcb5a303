#include "framewire/credentials.hpp"

#include <fmt/format.h>

#include "app/commands/commands.hpp"
#include "app/commands/json.hpp"

namespace framewire::app {
namespace {

std::string credentials_as_json(const StoredCredentials& credentials) {
  return to_line({{"password", credentials.password},
                  {"control_password", credentials.control_password},
                  {"fingerprint", credentials.fingerprint},
                  {"key_pin", credentials.key_pin},
                  {"certificate", credentials.certificate_pem}}) +
         '\n';
}

std::string credentials_as_text(const StoredCredentials& credentials) {
  return fmt::format("Password:    {}\nTo control:  {}\nFingerprint: {}\nTigerVNC:    pin-sha256:{}\n",
                     credentials.password, credentials.control_password,
                     grouped_fingerprint(credentials.fingerprint), credentials.key_pin);
}

}  // namespace

void run(const CredentialsCommand& command, const Context& context) {
  const StoredCredentials credentials = command.renew ? renew_credentials() : stored_credentials();
  if (command.renew) {
    context.console.say("Renewed. Restart a server that runs. Viewers must then trust the new fingerprint.");
  }
  if (command.certificate) return context.console.write_data(credentials.certificate_pem);
  context.console.write_data(command.json ? credentials_as_json(credentials)
                                          : credentials_as_text(credentials));
}

}  // namespace framewire::app
