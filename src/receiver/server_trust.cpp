#include "receiver/server_trust.hpp"

#include <fmt/format.h>

#include <utility>

#include "base/text.hpp"
#include "net/crypto.hpp"
#include "net/tls.hpp"
#include "os/config_folder.hpp"
#include "receiver/login.hpp"
#include "trust/known_servers.hpp"

namespace framewire {

ServerTrust::ServerTrust(const ReceiverOptions& options, net::Address identity)
    : ask_(options.trust), identity_(std::move(identity)), log_(options.log) {
  if (options.fingerprint.empty()) return;
  if (options.insecure)
    throw UsageError("an insecure connection checks no fingerprint: leave out one or the other");
  trusted_start_ = net::parse_fingerprint_start(options.fingerprint);
}

void ServerTrust::check(const std::string& fingerprint) {
  if (!trusted_start_) {
    const auto file = config_folder() / "known-servers";
    trusted_start_ = remembered_fingerprint(file, identity_);
    how_to_accept_ = fmt::format("delete its line from {}", printable(to_utf8(file)));
    if (!trusted_start_) return ask_and_remember(fingerprint, file);
  }
  if (fingerprint.starts_with(*trusted_start_)) return;
  throw LoginRefused(
      ErrorCode::kCertificateChanged,
      fmt::format("ITS CERTIFICATE HAS CHANGED, so it may be an impostor: it is {} and not {}; only "
                  "if the server itself prints that fingerprint, {}",
                  fingerprint, *trusted_start_, how_to_accept_));
}

void ServerTrust::ask_and_remember(const std::string& fingerprint, const std::filesystem::path& file) {
  ++question_count_;
  if (!ask_ || !ask_(fingerprint)) {
    throw LoginRefused(
        ErrorCode::kUntrustedServer,
        fmt::format("it is not trusted: if the server prints the same, give the fingerprint {}",
                    fingerprint));
  }
  trusted_start_ = fingerprint;
  try {
    remember_fingerprint(file, identity_, fingerprint);
  } catch (const Error& error) {
    log_.warn("the server is trusted for this run only: {}", error.what());
  }
}

}  // namespace framewire
