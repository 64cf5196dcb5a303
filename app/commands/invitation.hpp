#pragma once

#include <mutex>

#include "app/commands/commands.hpp"

namespace framewire::app {

// What `serve` prints of how to connect. Its terminal is likely on the screen that it shares, so the
// passwords are wiped from there before the first picture leaves. Thread-safe.
class Invitation {
 public:
  // Throws UsageError if nobody could learn a one-time password.
  Invitation(const ServeCommand& command, Console& console);

  // `shared` says what is shared.
  void show(const std::vector<std::string>& shared, const Server& server);
  // Returns once the passwords are off the screen. If they have not been shown yet, they never will be.
  void wipe_passwords();
  // Wipes the passwords now if there is NDI or a recording, since those take pictures at once.
  void prepare_for_output();

 private:
  std::vector<std::string> lines(const Server& server, bool with_passwords) const;
  std::string describe(const std::string& password, const std::optional<std::filesystem::path>& file,
                       bool is_shown) const;

  const ServeCommand& command_;
  Console& console_;
  std::mutex mutex_;
  bool must_hide_passwords_ = false;
  std::vector<std::string> lines_after_wipe_;  // empty unless passwords are on the screen
};

}  // namespace framewire::app
