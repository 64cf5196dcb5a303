#pragma once

#include <string>
#include <string_view>

namespace framewire::net {

// Four groups of four letters and digits that cannot be mistaken for each other: 79 bits.
std::string make_password();

// Its time tells nothing of where the two differ, or of their lengths.
bool same_secret(std::string_view a, std::string_view b);

// As same_secret(), but a password that has the form of a made one may be given in any letter case, and with
// blanks or nothing for its dashes.
bool is_password(std::string_view given, std::string_view password);

// A fingerprint is the SHA-256 of a certificate as 64 small hexadecimal digits. This takes it as browsers and
// OpenSSL show it too. Throws UsageError.
std::string parse_fingerprint(std::string_view text);
// No certificate can be made to match the first 96 bits of another's.
inline constexpr std::size_t kMinFingerprintDigits = 24;
// The same for at least that many of its first digits.
std::string parse_fingerprint_start(std::string_view text);

std::string sha256_in_base64(std::string_view bytes);

// The Sec-WebSocket-Accept that answers a Sec-WebSocket-Key.
std::string websocket_accept(std::string_view key);

}  // namespace framewire::net
