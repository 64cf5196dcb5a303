#include "receiver/password_keeper.hpp"

#include <cassert>
#include <utility>

#include "os/config_folder.hpp"
#include "receiver/login.hpp"
#include "trust/password_file.hpp"
#include "trust/remembered_passwords.hpp"

namespace framewire {
namespace {

std::filesystem::path passwords_file() { return config_folder() / "passwords"; }

}  // namespace

PasswordKeeper::PasswordKeeper(const ReceiverOptions& options)
    : ask_(options.password),
      log_(options.log),
      may_recall_(options.recalls_password),
      must_store_(options.remembers_password) {}

const std::string& PasswordKeeper::password_for(const std::string& fingerprint) {
  if (!password_ && may_recall_) {
    password_ = recall(fingerprint);
    is_unproven_recall_ = password_.has_value();
  }
  if (!password_) password_ = ask();
  return *password_;
}

void PasswordKeeper::note_acceptance(const std::string& fingerprint) {
  assert(password_);
  is_unproven_recall_ = false;
  if (std::exchange(must_store_, false)) store(fingerprint, *password_);
}

bool PasswordKeeper::note_refusal(const std::string& fingerprint) {
  if (!std::exchange(is_unproven_recall_, false)) return false;
  log_.warn("the remembered password is no longer right");
  password_.reset();
  // The file may be read-only, and would then give the same password again.
  may_recall_ = false;
  store(fingerprint, "");
  return true;
}

std::optional<std::string> PasswordKeeper::recall(const std::string& fingerprint) const {
  try {
    return remembered_password(passwords_file(), fingerprint);
  } catch (const Error& error) {
    log_.warn("{}", error.what());
    return std::nullopt;
  }
}

std::string PasswordKeeper::ask() {
  ++question_count_;
  std::string answer = ask_ ? ask_() : "";
  if (answer.empty())
    throw LoginRefused(ErrorCode::kPasswordNeeded,
                       "it wants a password: give the one that the server prints");
  if (answer.size() > kMaxPasswordBytes)
    throw LoginRefused(ErrorCode::kWrongPassword, "the password is too long to be the right one");
  return answer;
}

// An empty password removes the server's line.
void PasswordKeeper::store(const std::string& fingerprint, const std::string& password) const {
  try {
    remember_password(passwords_file(), fingerprint, password);
  } catch (const Error& error) {
    log_.warn("cannot remember the password: {}", error.what());
  }
}

}  // namespace framewire
