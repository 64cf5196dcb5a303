#include "trust/known_servers.hpp"

#include <fmt/format.h>

#include "base/text.hpp"
#include "framewire/error.hpp"
#include "net/crypto.hpp"
#include "os/config_folder.hpp"
#include "os/text_file.hpp"

namespace framewire {
namespace {

constexpr std::string_view kKnownServersKind = "known-servers";

std::string key_of(const net::Address& server) { return lowercase(server.text()); }

KnownServers load(const std::filesystem::path& path, const std::optional<std::string>& contents) {
  try {
    return contents ? parse_known_servers(*contents) : KnownServers{};
  } catch (const Error& error) {
    throw Error(fmt::format("cannot use {} ({}): mend it, or delete it to be asked about each server again",
                            printable(to_utf8(path)), error.what()));
  }
}

}  // namespace

KnownServers parse_known_servers(std::string_view contents) {
  KnownServers servers;
  for (const std::string& line : stored_lines(contents, kKnownServersKind)) {
    const auto damaged = [&] {
      return Error(fmt::format("the line '{}' is damaged", printable(line.substr(0, 60))));
    };
    const auto [address, fingerprint] = split_first_word(line);
    try {
      const net::Address server = net::parse_address(address);
      if (server.port == 0) throw damaged();
      servers[key_of(server)] = net::parse_fingerprint(fingerprint.substr(0, fingerprint.find('#')));
    } catch (const UsageError&) {
      throw damaged();
    }
  }
  return servers;
}

std::optional<std::string> remembered_fingerprint(const std::filesystem::path& path,
                                                  const net::Address& server) {
  const KnownServers servers = load(path, read_file(path));
  const auto found = servers.find(key_of(server));
  return found == servers.end() ? std::nullopt : std::optional(found->second);
}

void remember_fingerprint(const std::filesystem::path& path, const net::Address& server,
                          const std::string& fingerprint) {
  change_private_file(path, [&](const std::optional<std::string>& contents) {
    load(path, contents);  // throws for a damaged file
    // Copying line by line keeps the user's comments. Of two lines for one server, the last one counts.
    std::string text;
    for (const std::string& line : text_lines(contents.value_or(stored_header(kKnownServersKind)))) {
      text += line + '\n';
    }
    return fmt::format("{}{} {}\n", text, key_of(server), fingerprint);
  });
}

}  // namespace framewire
