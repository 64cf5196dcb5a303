#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "net/address.hpp"

// The names under which servers announce themselves.
namespace framewire {

// One label of a DNS name.
inline constexpr std::size_t kMaxServerNameBytes = 63;

// The name without blanks round it, or nothing if the text cannot be one, as an address or a URL cannot.
std::optional<std::string> as_server_name(std::string_view text);
// An empty text gives this computer's name. Throws UsageError.
std::string name_to_announce(std::string_view text);
// "NAME #2" and "NAME 5901", shortened to fit.
std::string numbered_name(std::string_view name, int number);
std::string name_with_port(std::string_view name, int port);

// Stands for a name that is no host name in the file of known servers, which holds only addresses.
net::Address address_standing_for(std::string_view name);

}  // namespace framewire
