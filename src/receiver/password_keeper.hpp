#pragma once

#include <functional>
#include <optional>
#include <string>

#include "base/log.hpp"
#include "framewire/receiver.hpp"

namespace framewire {

// Gets the password for one server, from the passwords file or from the user, and keeps it for every
// reconnection. The file lists passwords by the fingerprint of the server's certificate.
class PasswordKeeper {
 public:
  explicit PasswordKeeper(const ReceiverOptions& options);

  // Call it only for a server that has been checked. Throws LoginRefused if there is no password to try.
  const std::string& password_for(const std::string& fingerprint);
  // The server has taken the password.
  void note_acceptance(const std::string& fingerprint);
  // The server has refused the password. Returns true if that had just come from the file, so that the user
  // can be asked for another.
  bool note_refusal(const std::string& fingerprint);
  // How often the user has been asked.
  int question_count() const { return question_count_; }

 private:
  std::optional<std::string> recall(const std::string& fingerprint) const;
  std::string ask();
  void store(const std::string& fingerprint, const std::string& password) const;

  const std::function<std::string()> ask_;
  const Log log_;
  bool may_recall_;
  bool must_store_;
  std::optional<std::string> password_;
  bool is_unproven_recall_ = false;
  int question_count_ = 0;
};

}  // namespace framewire
