#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace framewire::net {

// A server's certificate, the certificates that vouch for it, and its private key. Cheap to copy.
class Identity {
 public:
  struct Parts;

  // Makes a self-signed certificate for localhost and for these IP addresses and names. A name that DNS could
  // not hold is left out.
  static Identity make(const std::vector<std::string>& hosts);
  // from_pem() and from_files() throw Error.
  static Identity from_pem(std::string_view certificates, std::string_view key);
  static Identity from_files(const std::filesystem::path& certificates, const std::filesystem::path& key);

  std::string certificates_pem() const;
  // Returns the certificates, followed by the private key.
  std::string pem() const;
  std::string fingerprint() const;
  // The hash of the public key, in the form of RFC 7469's pin-sha256.
  std::string key_pin() const;
  bool has_expired() const;
  // Whether the certificate bears a valid signature of its own key. Damage anywhere in the certificate breaks
  // that signature.
  bool signed_by_itself() const;

  const Parts& parts() const { return *parts_; }

 private:
  explicit Identity(Parts parts);

  std::shared_ptr<const Parts> parts_;
};

}  // namespace framewire::net
