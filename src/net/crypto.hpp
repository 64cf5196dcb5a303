#pragma once

#include <string>
#include <string_view>

namespace framewire::net {

// Four groups of four letters and digits that cannot be mistaken for each other: 79 bits.
std::string make_password();

// Its time tells nothing of where the two differ, or of their lengths.
bool same_secret(std::string_view a, std::string_view b);

// A fingerprint is the SHA-256 of a certificate as 64 small hexadecimal digits. This takes it as browsers and
// OpenSSL show it too. Throws UsageError.
std::string parse_fingerprint(std::string_view text);

std::string sha256_in_base64(std::string_view bytes);

// The Sec-WebSocket-Accept that answers a Sec-WebSocket-Key.
std::string websocket_accept(std::string_view key);

}  // namespace framewire::net
