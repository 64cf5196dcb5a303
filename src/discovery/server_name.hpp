#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "net/address.hpp"

// The names under which servers announce themselves.
namespace framewire {

// A server's name must fit one label of a DNS name.
inline constexpr std::size_t kMaxServerNameBytes = 63;

// Returns the text without blanks around it, or nothing if the text cannot be a name. An address or a URL
// cannot.
std::optional<std::string> as_server_name(std::string_view text);
// An empty text gives this computer's name. Throws UsageError.
std::string name_to_announce(std::string_view text);
// These give "NAME #2" and "NAME 5901". The name is shortened if the result would be too long.
std::string numbered_name(std::string_view name, int number);
std::string name_with_port(std::string_view name, int port);

// The file of known servers holds only addresses. This function makes an address that stands there for an
// announced name.
net::Address address_standing_for(std::string_view name);

}  // namespace framewire
