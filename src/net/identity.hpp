#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace framewire::net {

// A server's certificate, any that vouch for it, and its private key. Cheap to copy.
class Identity {
 public:
  struct Parts;

  // A new self-signed one for localhost and these IP addresses and names. A name that DNS could not hold is
  // left out.
  static Identity make(const std::vector<std::string>& hosts);
  // Both throw Error.
  static Identity from_pem(std::string_view certificates, std::string_view key);
  static Identity from_files(const std::filesystem::path& certificates, const std::filesystem::path& key);

  std::string certificates_pem() const;
  // The certificates, then the key.
  std::string pem() const;
  std::string fingerprint() const;
  // As RFC 7469's pin-sha256.
  std::string key_pin() const;
  bool has_expired() const;
  // Whether the certificate bears its own key's signature, which damage anywhere in it breaks.
  bool signed_by_itself() const;

  const Parts& parts() const { return *parts_; }

 private:
  explicit Identity(Parts parts);

  std::shared_ptr<const Parts> parts_;
};

}  // namespace framewire::net
