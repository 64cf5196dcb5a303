#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>

#include "base/log.hpp"
#include "framewire/receiver.hpp"
#include "net/address.hpp"

namespace framewire {

// Decides whether a certificate belongs to the server that the user means. The fingerprint comes from the
// options, from the known-servers file or from the user's answer, and then holds for every reconnection.
class ServerTrust {
 public:
  // `identity` is what the known-servers file lists the server as. Throws UsageError.
  ServerTrust(const ReceiverOptions& options, net::Address identity);

  // Throws LoginRefused unless the server is trusted.
  void check(const std::string& fingerprint);
  // How often the user has been asked.
  int question_count() const { return question_count_; }

 private:
  void ask_and_remember(const std::string& fingerprint, const std::filesystem::path& file);

  const std::function<bool(const std::string&)> ask_;
  const net::Address identity_;
  const Log log_;
  std::optional<std::string> trusted_start_;     // of the fingerprint; a user may give less than all of it
  std::string how_to_accept_ = "give that one";  // a changed certificate, as the end of a sentence
  int question_count_ = 0;
};

}  // namespace framewire
