// clang-format off
// OpenSSL undefines some names that wincrypt.h defines as macros, so OpenSSL's headers come last.
#include <windows.h>
#include <wincrypt.h>
#include <openssl/x509_vfy.h>
// clang-format on

#include <algorithm>
#include <array>
#include <string>
#include <vector>

#include "net/openssl.hpp"

namespace framewire::net {
namespace {

void close_store(HCERTSTORE store) { CertCloseStore(store, 0); }
void free_certificate(const CERT_CONTEXT* certificate) { CertFreeCertificateContext(certificate); }
void free_chain(const CERT_CHAIN_CONTEXT* chain) { CertFreeCertificateChain(chain); }

using StoredCertificate = Handle<const CERT_CONTEXT, free_certificate>;

// Returns null if Windows cannot read the certificate.
StoredCertificate add_to(HCERTSTORE store, const X509* certificate) {
  std::vector<unsigned char> der(static_cast<std::size_t>(std::max(i2d_X509(certificate, nullptr), 0)));
  unsigned char* end = der.data();
  const CERT_CONTEXT* added = nullptr;
  if (i2d_X509(certificate, &end) > 0) {
    CertAddEncodedCertificateToStore(store, X509_ASN_ENCODING, der.data(), static_cast<DWORD>(der.size()),
                                     CERT_STORE_ADD_USE_EXISTING, &added);
  }
  return StoredCertificate(added);
}

// Returns null unless Windows trusts the chain for a server.
Certificate trusted_root_of(X509_STORE_CTX* verification) {
  const Handle<void, close_store> sent(CertOpenStore(CERT_STORE_PROV_MEMORY, 0, 0, 0, nullptr));
  if (!sent) return nullptr;
  const auto* others = X509_STORE_CTX_get0_untrusted(verification);
  for (int index = 0; index < sk_X509_num(others); ++index) add_to(sent.get(), sk_X509_value(others, index));
  const StoredCertificate leaf = add_to(sent.get(), X509_STORE_CTX_get0_cert(verification));

  std::string server_usage = szOID_PKIX_KP_SERVER_AUTH;
  std::array usages{server_usage.data()};
  CERT_CHAIN_PARA wanted{.cbSize = sizeof wanted,
                         .RequestedUsage = {USAGE_MATCH_TYPE_AND, {1, usages.data()}}};
  const CERT_CHAIN_CONTEXT* built = nullptr;
  if (!leaf ||
      !CertGetCertificateChain(nullptr, leaf.get(), nullptr, sent.get(), &wanted, 0, nullptr, &built))
    return nullptr;
  const Handle<const CERT_CHAIN_CONTEXT, free_chain> chain(built);
  // OpenSSL checks the dates itself, and names them as the reason.
  if ((chain->TrustStatus.dwErrorStatus & ~DWORD{CERT_TRUST_IS_NOT_TIME_VALID}) != 0) return nullptr;

  const CERT_SIMPLE_CHAIN& path = *chain->rgpChain[0];
  const CERT_CONTEXT& root = *path.rgpElement[path.cElement - 1]->pCertContext;
  const unsigned char* der = root.pbCertEncoded;
  return Certificate(d2i_X509(nullptr, &der, static_cast<long>(root.cbCertEncoded)));
}

}  // namespace

// Windows' store holds only the roots that have been needed so far. Having Windows build the chain makes it
// fetch a missing root.
int verify_by_system_authorities(X509_STORE_CTX* verification) {
  if (const Certificate root = trusted_root_of(verification)) {
    X509_STORE_add_cert(X509_STORE_CTX_get0_store(verification), root.get());
  }
  return X509_verify_cert(verification);
}

}  // namespace framewire::net
