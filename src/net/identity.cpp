#include "net/identity.hpp"

#include <fmt/format.h>
#include <openssl/err.h>
#include <openssl/pem.h>
#include <openssl/x509v3.h>

#include <ctime>

#include "base/text.hpp"
#include "framewire/error.hpp"
#include "net/address.hpp"
#include "net/crypto.hpp"
#include "net/openssl.hpp"
#include "os/config_folder.hpp"
#include "os/text_file.hpp"

namespace framewire::net {
namespace {

// Apple's systems cannot trust a certificate that lasts more than 825 days. Our viewer ignores the dates.
constexpr int kValidDays = 820;

Bio reader(std::string_view text) {
  Bio bio(BIO_new_mem_buf(text.empty() ? "" : text.data(), static_cast<int>(text.size())));
  check_openssl(bio != nullptr);
  return bio;
}

// Without this callback, OpenSSL would ask for the passphrase on the terminal.
int no_passphrase(char* /*buffer*/, int /*size*/, int /*writing*/, void* /*context*/) { return -1; }

void add_extension(X509* certificate, int id, const std::string& value) {
  const Handle<X509_EXTENSION, X509_EXTENSION_free> extension(
      X509V3_EXT_conf_nid(nullptr, nullptr, id, value.c_str()));
  check_openssl(extension && X509_add_ext(certificate, extension.get(), -1));
}

bool is_dns_name(std::string_view host) {
  return !host.empty() && host.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-.") == host.npos;
}

template <typename Write>
std::string written_by(const Write& write) {
  const Bio sink(BIO_new(BIO_s_mem()));
  check_openssl(sink && write(sink.get()));
  char* text = nullptr;
  const long size = BIO_get_mem_data(sink.get(), &text);
  return {text, static_cast<std::size_t>(size)};
}

}  // namespace

std::string read_pem_file(const std::filesystem::path& path) {
  const auto contents = read_file(path);
  if (!contents) throw Error(fmt::format("{} does not exist: check the path", printable(to_utf8(path))));
  std::string text;
  for (const std::string& line : text_lines(*contents)) text += line + '\n';
  // A binary certificate has zero bytes too, but not between the dashes of a BEGIN line.
  using namespace std::string_view_literals;
  if (text.find("-\0-\0-\0-\0-"sv) != text.npos) {
    throw Error(fmt::format("{} {}", printable(to_utf8(path)), kZeroBytesProblem));
  }
  return text;
}

std::vector<Certificate> certificates_in(std::string_view pem) {
  std::vector<Certificate> certificates;
  const Bio source = reader(pem);
  ERR_clear_error();
  while (Certificate next{PEM_read_bio_X509(source.get(), nullptr, no_passphrase, nullptr)}) {
    certificates.push_back(std::move(next));
  }
  if (ERR_GET_REASON(ERR_peek_last_error()) != PEM_R_NO_START_LINE) certificates.clear();
  ERR_clear_error();
  return certificates;
}

Identity::Identity(Parts parts) : parts_(std::make_shared<Parts>(std::move(parts))) {}

Identity Identity::make(const std::vector<std::string>& hosts) {
  // Browsers take no Ed25519 certificates, and RSA is slow to make and to use.
  Parts parts{.key = Key(EVP_PKEY_Q_keygen(nullptr, nullptr, "EC", "P-256"))};
  X509* certificate = parts.chain.emplace_back(X509_new()).get();
  const Handle<BIGNUM, BN_free> serial(BN_new());
  const Handle<X509_NAME, X509_NAME_free> name(X509_NAME_new());
  check_openssl(parts.key && certificate && serial && name);

  const auto* common_name = reinterpret_cast<const unsigned char*>("framewire");
  check_openssl(
      X509_set_version(certificate, X509_VERSION_3) &&
      BN_rand(serial.get(), 127, BN_RAND_TOP_ONE, BN_RAND_BOTTOM_ANY) &&
      BN_to_ASN1_INTEGER(serial.get(), X509_get_serialNumber(certificate)) &&
      X509_NAME_add_entry_by_NID(name.get(), NID_commonName, MBSTRING_ASC, common_name, -1, -1, 0) &&
      X509_set_subject_name(certificate, name.get()) && X509_set_issuer_name(certificate, name.get()) &&
      // The certificate is valid from two days ago, for viewers whose clocks are behind.
      X509_time_adj_ex(X509_getm_notBefore(certificate), -2, 0, nullptr) &&
      X509_time_adj_ex(X509_getm_notAfter(certificate), kValidDays, 0, nullptr) &&
      X509_set_pubkey(certificate, parts.key.get()));
  add_extension(certificate, NID_basic_constraints, "critical,CA:FALSE");
  add_extension(certificate, NID_ext_key_usage, "serverAuth");
  std::string names = "DNS:localhost,IP:::1";
  for (const std::string& host : hosts) {
    if (is_ip_address(host)) {
      names.append(",IP:").append(host);
    } else if (is_dns_name(host)) {
      names.append(",DNS:").append(host);
    }
  }
  add_extension(certificate, NID_subject_alt_name, names);
  check_openssl(X509_sign(certificate, parts.key.get(), EVP_sha256()) > 0);
  return Identity(std::move(parts));
}

Identity Identity::from_pem(std::string_view certificates, std::string_view key) {
  Parts parts{.chain = certificates_in(certificates)};
  parts.key.reset(PEM_read_bio_PrivateKey(reader(key).get(), nullptr, no_passphrase, nullptr));
  const bool readable = !parts.chain.empty();
  const bool paired =
      readable && parts.key && X509_check_private_key(parts.chain[0].get(), parts.key.get()) == 1;
  // A key file holds a public and a private half, and X509_check_private_key() looks only at the public one.
  const Handle<EVP_PKEY_CTX, EVP_PKEY_CTX_free> checker(paired ? EVP_PKEY_CTX_new(parts.key.get(), nullptr)
                                                               : nullptr);
  const bool sound = checker && EVP_PKEY_pairwise_check(checker.get()) == 1;
  ERR_clear_error();

  if (!readable) throw Error("the certificate is damaged or not in PEM form");
  if (!parts.key && key.find("ENCRYPTED") != key.npos) throw Error("the key is locked with a passphrase");
  if (!parts.key) throw Error("the key is damaged or not in PEM form");
  if (!sound) throw Error("the key does not belong to the certificate");
  return Identity(std::move(parts));
}

Identity Identity::from_files(const std::filesystem::path& certificates, const std::filesystem::path& key) {
  const std::string certificates_pem = read_pem_file(certificates);
  const std::string key_pem = read_pem_file(key);
  try {
    return from_pem(certificates_pem, key_pem);
  } catch (const Error& error) {
    throw Error(
        printable(fmt::format("cannot use {} with {} ({}): give a PEM certificate and its unlocked key",
                              to_utf8(certificates), to_utf8(key), error.what())));
  }
}

std::string Identity::certificates_pem() const {
  std::string text;
  for (const Certificate& certificate : parts_->chain) {
    text += written_by([&](BIO* sink) { return PEM_write_bio_X509(sink, certificate.get()); });
  }
  return text;
}

std::string Identity::pem() const {
  return certificates_pem() + written_by([&](BIO* sink) {
           return PEM_write_bio_PrivateKey(sink, parts_->key.get(), nullptr, nullptr, 0, nullptr, nullptr);
         });
}

std::string Identity::key_pin() const {
  return sha256_in_base64(written_by([&](BIO* sink) { return i2d_PUBKEY_bio(sink, parts_->key.get()); }));
}

bool Identity::has_expired() const {
  return ASN1_TIME_cmp_time_t(X509_get0_notAfter(parts_->chain[0].get()), std::time(nullptr)) == -1;
}

std::string Identity::fingerprint() const { return fingerprint_of(parts_->chain[0].get()); }

bool Identity::signed_by_itself() const {
  const bool verified = X509_verify(parts_->chain[0].get(), parts_->key.get()) == 1;
  ERR_clear_error();
  return verified;
}

}  // namespace framewire::net
