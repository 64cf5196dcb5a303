// clang-format off
// OpenSSL takes back some names that wincrypt.h defines as macros, so it comes last.
#include <windows.h>
#include <wincrypt.h>
#include <openssl/x509_vfy.h>
// clang-format on

#include <future>

#include "net/authorities.hpp"
#include "net/openssl.hpp"
#include "net/tcp.hpp"
#include "net/tls.hpp"
#include "support/messages.hpp"

namespace framewire::net {
namespace {

// Keeps a certificate among the user's trusted roots. Wine allows that without asking.
class TrustedRoot {
 public:
  explicit TrustedRoot(const Identity& identity) {
    const X509* certificate = identity.parts().chain[0].get();
    std::vector<unsigned char> der(static_cast<std::size_t>(i2d_X509(certificate, nullptr)));
    unsigned char* end = der.data();
    i2d_X509(certificate, &end);
    EXPECT_TRUE(CertAddEncodedCertificateToStore(
        store_, X509_ASN_ENCODING, der.data(), static_cast<DWORD>(der.size()), CERT_STORE_ADD_NEW, &added_));
    // The chain engine reads what has been saved.
    CertControlStore(store_, 0, CERT_STORE_CTRL_COMMIT, nullptr);
  }
  TrustedRoot(const TrustedRoot&) = delete;
  TrustedRoot& operator=(const TrustedRoot&) = delete;
  ~TrustedRoot() {
    CertDeleteCertificateFromStore(added_);
    CertCloseStore(store_, 0);
  }

 private:
  HCERTSTORE store_ = CertOpenSystemStoreW(0, L"ROOT");
  const CERT_CONTEXT* added_ = nullptr;
};

ErrorCode outcome_of_connecting(const Identity& identity, const std::string& host) {
  Listener listener({"127.0.0.1", 0});
  std::shared_ptr<Connection> transport = connect(listener.address());
  const auto accepted =
      std::async(std::launch::async, [&] { return TlsServer(identity).accept(listener.accept()); });
  return test::code_of([&] {
    connect_verified_tls(std::move(transport), host, Authorities::of_system(), Clock::now() + test::kTimeout);
  });
}

TEST(SystemAuthorities, AreTheRootsThatWindowsTrusts) {
  const Identity trusted = Identity::make({});
  {
    const TrustedRoot root(trusted);
    EXPECT_EQ(outcome_of_connecting(trusted, "localhost"), ErrorCode::kNone);
    EXPECT_EQ(outcome_of_connecting(trusted, "elsewhere.invalid"), ErrorCode::kUntrustedServer);
  }
  EXPECT_EQ(outcome_of_connecting(Identity::make({}), "localhost"), ErrorCode::kUntrustedServer);
}

}  // namespace
}  // namespace framewire::net
