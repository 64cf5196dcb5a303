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

KnownServers load(const std::filesystem::path& path) {
  const auto contents = read_file(path);
  try {
    return contents ? parse_known_servers(*contents) : KnownServers{};
  } catch (const Error& error) {
    throw Error(fmt::format("cannot use {} ({}): mend it, or delete it to be asked about each server again",
                            printable(to_utf8(path)), error.what()));
  }
}

}  // namespace

std::string format_known_servers(const KnownServers& servers) {
  std::string contents = stored_header(kKnownServersKind);
  for (const auto& [address, fingerprint] : servers) contents += fmt::format("{} {}\n", address, fingerprint);
  return contents;
}

KnownServers parse_known_servers(std::string_view contents) {
  KnownServers servers;
  for (const std::string& line : stored_lines(contents, kKnownServersKind)) {
    const auto damaged = [&] {
      return Error(fmt::format("the line '{}' is damaged", printable(line.substr(0, 60))));
    };
    const auto space = line.find(' ');
    if (space == line.npos) throw damaged();
    try {
      const net::Address server = net::parse_address(line.substr(0, space));
      if (server.port == 0) throw damaged();
      servers[key_of(server)] = net::parse_fingerprint(line.substr(space));
    } catch (const UsageError&) {
      throw damaged();
    }
  }
  return servers;
}

std::optional<std::string> remembered_fingerprint(const std::filesystem::path& path,
                                                  const net::Address& server) {
  const KnownServers servers = load(path);
  const auto found = servers.find(key_of(server));
  return found == servers.end() ? std::nullopt : std::optional(found->second);
}

void remember_fingerprint(const std::filesystem::path& path, const net::Address& server,
                          const std::string& fingerprint) {
  KnownServers servers = load(path);
  servers[key_of(server)] = fingerprint;
  write_private_file(path, format_known_servers(servers));
}

}  // namespace framewire
