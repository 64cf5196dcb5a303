#pragma once

#include <filesystem>
#include <memory>

struct x509_store_st;

namespace framewire::net {

// The certificate authorities that are trusted to vouch for a server. Thread-safe, and cheap to copy.
class Authorities {
 public:
  static Authorities of_system() { return {}; }
  // Trusts only the authorities in a PEM file. Throws UsageError.
  static Authorities from_file(const std::filesystem::path& path);

  // Returns null for the system's authorities, which are looked up for each connection.
  x509_store_st* store() const { return store_.get(); }

 private:
  Authorities() = default;

  std::shared_ptr<x509_store_st> store_;
};

}  // namespace framewire::net
