#include "receiver/dialer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <optional>

#include "base/log.hpp"
#include "net/crypto.hpp"
#include "net/tcp.hpp"
#include "net/tls.hpp"
#include "os/config_folder.hpp"
#include "receiver/locator.hpp"
#include "trust/known_servers.hpp"
#include "trust/password_file.hpp"
#include "trust/remembered_passwords.hpp"

namespace framewire {
namespace {

constexpr Duration kAnswerTime = 10s;

net::HandshakeIo talk_to(net::Connection& server) {
  return net::HandshakeIo(server, Clock::now() + kAnswerTime);
}

}  // namespace

struct Dialer::Impl {
  explicit Impl(const ReceiverOptions& given) : options(given), log(given.log), locator(given.address) {
    if (given.insecure && !given.fingerprint.empty()) {
      throw UsageError("an insecure connection checks no fingerprint: leave out one or the other");
    }
    if (!given.fingerprint.empty()) trusted = net::parse_fingerprint_start(given.fingerprint);
  }

  std::unique_ptr<net::Connection> attempt(const std::stop_token& stop, Duration connect_time) {
    const TimePoint start = Clock::now();
    // However impatient the caller is, a distant server needs its round trip.
    auto tcp = locator.connect(stop, std::clamp(3 * last_connect_time, connect_time, net::kConnectTime));
    last_connect_time = Clock::now() - start;
    const auto explained = [&](const Error& error) {
      return fmt::format("cannot log in to {}: {}", locator.label(), error.what());
    };
    try {
      return options.insecure ? log_in_without_tls(std::move(tcp), stop)
                              : log_in_over_tls(std::move(tcp), stop);
    } catch (const UsageError&) {
      throw;  // From the caller's own questions.
    } catch (const LoginRefused& error) {
      // Anyone can announce a name, so a stranger at that address must not end a viewer for good.
      const bool is_stranger =
          error.code() == ErrorCode::kCertificateChanged || error.code() == ErrorCode::kServerIsInsecure;
      if (has_logged_in && is_stranger && locator.suspect_last_address())
        throw Error(error.code(), explained(error));
      throw LoginRefused(error.code(), explained(error));
    } catch (const net::ConnectionClosed& error) {
      throw net::ConnectionClosed(explained(error));
    } catch (const Error& error) {
      throw Error(error.code(), explained(error));
    }
  }

  static std::unique_ptr<net::Connection> log_in_without_tls(std::unique_ptr<net::Connection> tcp,
                                                             const std::stop_token& stop) {
    const std::stop_callback on_stop(stop, [&server = *tcp] { server.close(); });
    log_in_openly(talk_to(*tcp));
    return tcp;
  }

  std::unique_ptr<net::Connection> log_in_over_tls(const std::shared_ptr<net::Connection>& tcp,
                                                   const std::stop_token& stop) {
    const std::stop_callback on_stop(stop, [&] { tcp->close(); });
    const rfb::Version version = ask_for_tls(talk_to(*tcp));
    net::TlsClient tls = net::connect_tls(tcp, Clock::now() + kAnswerTime);
    check_server(tls.fingerprint);
    const bool is_recalled = !password && recall_password(tls.fingerprint);
    if (!password) password = ask_for_password();
    try {
      log_in_with_password(talk_to(*tls.connection), version, *password);
    } catch (const LoginRefused&) {
      if (is_recalled) forget_password(tls.fingerprint);
      throw;
    }
    if (options.remembers_password && !has_logged_in) store_password(tls.fingerprint, *password);
    has_logged_in = true;
    return std::move(tls.connection);
  }

  static std::filesystem::path passwords_file() { return config_folder() / "passwords"; }

  bool recall_password(const std::string& fingerprint) {
    try {
      if (options.recalls_password && !has_forgotten_password)
        password = remembered_password(passwords_file(), fingerprint);
    } catch (const Error& error) {
      log.warn("{}", error.what());
    }
    return password.has_value();
  }

  void forget_password(const std::string& fingerprint) {
    log.warn("the remembered password is no longer right");
    password.reset();
    has_forgotten_password = true;
    store_password(fingerprint, "");
  }

  void store_password(const std::string& fingerprint, const std::string& text) const {
    try {
      remember_password(passwords_file(), fingerprint, text);
    } catch (const Error& error) {
      log.warn("cannot remember the password: {}", error.what());
    }
  }

  void check_server(const std::string& fingerprint) {
    if (!trusted) {
      const auto file = config_folder() / "known-servers";
      trusted = remembered_fingerprint(file, locator.identity());
      remedy = fmt::format("delete its line from {}", printable(to_utf8(file)));
      if (!trusted) trust_and_remember(fingerprint, file);
    }
    if (!fingerprint.starts_with(*trusted)) {
      throw LoginRefused(
          ErrorCode::kCertificateChanged,
          fmt::format("ITS CERTIFICATE HAS CHANGED, so it may be an impostor: it is {} and not {}; only "
                      "if the server itself prints that fingerprint, {}",
                      fingerprint, *trusted, remedy));
    }
  }

  void trust_and_remember(const std::string& fingerprint, const std::filesystem::path& file) {
    asked = true;
    if (!options.trust || !options.trust(fingerprint)) {
      throw LoginRefused(
          ErrorCode::kUntrustedServer,
          fmt::format("it is not trusted: if the server prints the same, give the fingerprint {}",
                      fingerprint));
    }
    trusted = fingerprint;
    try {
      remember_fingerprint(file, locator.identity(), fingerprint);
    } catch (const Error& error) {
      log.warn("the server is trusted for this run only: {}", error.what());
    }
  }

  std::string ask_for_password() {
    asked = true;
    std::string answer = options.password ? options.password() : "";
    if (answer.empty())
      throw LoginRefused(ErrorCode::kPasswordNeeded,
                         "it wants a password: give the one that the server prints");
    if (answer.size() > kMaxPasswordBytes)
      throw LoginRefused(ErrorCode::kWrongPassword, "the password is too long to be the right one");
    return answer;
  }

  const ReceiverOptions options;
  const Log log;
  Locator locator;
  std::optional<std::string> trusted;
  std::string remedy = "give that one";
  std::optional<std::string> password;
  bool asked = false;
  bool has_forgotten_password = false;
  bool has_logged_in = false;
  Duration last_connect_time{};
};

Dialer::Dialer(const ReceiverOptions& options) : impl_(std::make_unique<Impl>(options)) {}

Dialer::~Dialer() = default;

std::unique_ptr<net::Connection> Dialer::dial(const std::stop_token& stop, Duration connect_time) {
  while (true) {
    impl_->asked = false;
    const bool had_forgotten_password = impl_->has_forgotten_password;
    try {
      return impl_->attempt(stop, connect_time);
    } catch (const net::ConnectionClosed&) {
      // The server may have tired of waiting while the user answered.
      if (!impl_->asked || stop.stop_requested()) throw;
    } catch (const LoginRefused&) {
      if (impl_->has_forgotten_password == had_forgotten_password) throw;
    }
  }
}

}  // namespace framewire
