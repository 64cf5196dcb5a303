#include "net/crypto.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <openssl/err.h>
#include <openssl/rand.h>
#include <openssl/sha.h>

#include <array>

#include "base/text.hpp"
#include "framewire/error.hpp"
#include "net/openssl.hpp"

namespace framewire::net {
namespace {

using Sha256 = std::array<unsigned char, SHA256_DIGEST_LENGTH>;

Sha256 sha256(std::string_view text) {
  Sha256 digest{};
  check_openssl(EVP_Digest(text.data(), text.size(), digest.data(), nullptr, EVP_sha256(), nullptr));
  return digest;
}

template <std::size_t kBytes>
std::string in_base64(const std::array<unsigned char, kBytes>& digest) {
  std::array<unsigned char, 2 * kBytes> text{};
  return {text.begin(), text.begin() + EVP_EncodeBlock(text.data(), digest.data(), kBytes)};
}

}  // namespace

std::string take_openssl_error() {
  const char* reason = ERR_reason_error_string(ERR_get_error());
  ERR_clear_error();
  return reason ? reason : "unknown cause";
}

void check_openssl(bool succeeded) {
  if (!succeeded) throw Error("OpenSSL failed: " + take_openssl_error());
}

std::string fingerprint_of(const X509* certificate) {
  Sha256 digest{};
  check_openssl(certificate && X509_digest(certificate, EVP_sha256(), digest.data(), nullptr));
  return fmt::format("{:02x}", fmt::join(digest, ""));
}

std::string make_password() {
  constexpr std::string_view kSymbols = "abcdefghjkmnpqrstuvwxyz23456789";
  std::string password;
  while (password.size() < sizeof "xxxx-xxxx-xxxx-xxxx" - 1) {
    if (password.size() % 5 == 4) password += '-';
    unsigned char random = 0;
    check_openssl(RAND_priv_bytes(&random, 1) == 1);
    if (const std::size_t pick = random % 32U; pick < kSymbols.size()) password += kSymbols[pick];
  }
  return password;
}

bool same_secret(std::string_view a, std::string_view b) {
  return CRYPTO_memcmp(sha256(a).data(), sha256(b).data(), SHA256_DIGEST_LENGTH) == 0;
}

std::string parse_fingerprint(std::string_view text) {
  std::string digits = lowercase(text);
  std::erase_if(digits, [](char c) { return c == ':' || c == ' ' || c == '\t'; });
  for (const std::string_view label : {"sha256", "fingerprint="}) {
    if (digits.starts_with(label)) digits.erase(0, label.size());
  }
  if (digits.size() != 2 * SHA256_DIGEST_LENGTH ||
      digits.find_first_not_of("0123456789abcdef") != digits.npos) {
    throw UsageError(
        fmt::format("'{}' is not a fingerprint: give the 64 hexadecimal digits that the server prints",
                    printable(text.substr(0, 120))));
  }
  return digits;
}

std::string sha256_in_base64(std::string_view bytes) { return in_base64(sha256(bytes)); }

std::string websocket_accept(std::string_view key) {
  const std::string salted = fmt::format("{}258EAFA5-E914-47DA-95CA-C5AB0DC85B11", key);  // RFC 6455.
  std::array<unsigned char, SHA_DIGEST_LENGTH> digest{};
  check_openssl(EVP_Digest(salted.data(), salted.size(), digest.data(), nullptr, EVP_sha1(), nullptr));
  return in_base64(digest);
}

}  // namespace framewire::net
