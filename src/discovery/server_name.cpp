#include "discovery/server_name.hpp"

#include <fmt/format.h>

#include <boost/algorithm/string/trim.hpp>

#include "base/text.hpp"
#include "base/unicode.hpp"
#include "framewire/error.hpp"
#include "net/local_host.hpp"

namespace framewire {
namespace {

std::string with_suffix(std::string_view name, const std::string& suffix) {
  return valid_utf8(name.substr(0, kMaxServerNameBytes - suffix.size())) + suffix;
}

}  // namespace

std::optional<std::string> as_server_name(std::string_view text) {
  std::string name = boost::trim_copy(plain_line(text));
  const bool could_be_address = name.find_first_of(".:/\\[]@") != std::string::npos ||
                                name.find_first_not_of("0123456789") == std::string::npos ||
                                lowercase(name) == "localhost";
  if (could_be_address || name.size() > kMaxServerNameBytes) return std::nullopt;
  return name;
}

std::string name_to_announce(std::string_view text) {
  if (text.empty()) {
    const std::string host = net::host_name();
    return as_server_name(host.substr(0, host.find('.'))).value_or("framewire");
  }
  if (const std::optional<std::string> name = as_server_name(text)) return *name;
  throw UsageError(fmt::format(
      "a server's name has up to {} bytes, and must not read as an address: it is not localhost or a number, "
      "and has none of . : / \\ [ ] @",
      kMaxServerNameBytes));
}

std::string numbered_name(std::string_view name, int number) {
  return with_suffix(name, fmt::format(" #{}", number));
}

std::string name_with_port(std::string_view name, int port) {
  return with_suffix(name, fmt::format(" {}", port));
}

net::Address address_standing_for(std::string_view name) {
  // With its suffix, the host stays within the 253 bytes that parse_address() takes.
  constexpr std::size_t kMaxSpelledBytes = 220;
  constexpr std::uint16_t kAnyPort = 1;
  std::string spelled;
  for (const char letter : search_key(name)) {
    const bool is_plain = (letter >= 'a' && letter <= 'z') || (letter >= '0' && letter <= '9');
    spelled += is_plain ? std::string(1, letter) : fmt::format("_{:02x}", static_cast<std::uint8_t>(letter));
  }
  return {spelled.substr(0, kMaxSpelledBytes) + ".announced.invalid", kAnyPort};
}

}  // namespace framewire
