#include "trust/credentials.hpp"

#include <fmt/format.h>

#include "base/text.hpp"
#include "net/crypto.hpp"
#include "net/tcp.hpp"
#include "os/config_folder.hpp"
#include "os/text_file.hpp"
#include "trust/password_file.hpp"

namespace framewire {
namespace {

constexpr std::string_view kCredentialsKind = "credentials";
constexpr std::string_view kPasswordLabel = "password";

// Many VNC viewers insist that the certificate names the host, and names outlast the addresses from DHCP.
Credentials make_credentials() {
  std::vector<std::string> hosts = net::local_addresses();
  const std::string machine = net::host_name();
  hosts.push_back(machine);
  hosts.push_back(machine.substr(0, machine.find('.')) + ".local");
  return {net::make_password(), net::Identity::make(hosts)};
}

}  // namespace

std::string format_credentials(const Credentials& credentials) {
  return fmt::format("{}{} {}\n{}", stored_header(kCredentialsKind), kPasswordLabel, credentials.password,
                     credentials.identity.pem());
}

Credentials parse_credentials(std::string_view contents) {
  std::optional<std::string> password;
  std::string pem;
  for (const std::string& line : stored_lines(contents, kCredentialsKind)) {
    const auto [label, value] = split_first_word(line);
    if (lowercase(label) != kPasswordLabel) {
      pem += line + '\n';
    } else if (password && *password != value) {
      throw Error("it has more than one password line, and only one password can hold");
    } else {
      password = value;
    }
  }
  if (!password || password->empty() || printable(*password) != *password ||
      password->size() > kMaxPasswordBytes) {
    throw Error("its password is damaged");
  }
  const net::Identity identity = net::Identity::from_pem(pem, pem);
  if (!identity.signed_by_itself()) throw Error("its certificate is damaged");
  return {*password, identity};
}

bool is_open_to_others([[maybe_unused]] const std::filesystem::path& path) {
#ifdef _WIN32
  return false;
#else
  using std::filesystem::perms;
  std::error_code error;
  const perms mode = std::filesystem::status(path, error).permissions();
  return !error && (mode & (perms::group_all | perms::others_all)) != perms::none;
#endif
}

Credentials load_or_make_credentials(const std::filesystem::path& path) {
  auto contents = read_file(path);
  if (!contents) {
    // Of two servers that start together, both end up with the first one's file.
    write_private_file(path, format_credentials(make_credentials()), IfExists::kKeep);
    contents = read_file(path);
  }
  try {
    if (!contents) throw Error("it is a link to nothing");
    return parse_credentials(*contents);
  } catch (const Error& error) {
    throw Error(fmt::format("cannot use {} ({}): mend it, or delete it to get a new password and certificate",
                            printable(to_utf8(path)), error.what()));
  }
}

}  // namespace framewire
