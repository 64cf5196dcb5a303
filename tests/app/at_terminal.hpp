#pragma once

#include <fcntl.h>
#include <sys/ioctl.h>
#include <termios.h>

#include "app/program.hpp"
#include "os/posix/descriptor.hpp"

namespace framewire::test {

// The program with a terminal for its input and its messages.
class AtTerminal {
 public:
  AtTerminal(const User& user, const Words& arguments, Screen* screen) {
    if (grantpt(keyboard_.get()) != 0 || unlockpt(keyboard_.get()) != 0)
      throw std::runtime_error("no terminal");
    const winsize size{.ws_row = 24, .ws_col = 40};
    ioctl(keyboard_.get(), TIOCSWINSZ, &size);
    Words command{"sh", "-c", R"(TERM=xterm exec "$@" <"$0" 2>"$0")", ptsname(keyboard_.get()),
                  FRAMEWIRE_PROGRAM};
    command.insert(command.end(), arguments.begin(), arguments.end());
    process.emplace(command, user.variables(screen));
  }

  testing::AssertionResult prints(std::string_view text) {
    const bool came = wait_until([&] {
      for (char byte = 0; read(keyboard_.get(), &byte, 1) == 1;) shown += byte;
      return has(shown, text);
    });
    return testing::AssertionResult(came) << shown;
  }
  void type(const std::string& line) {
    ASSERT_GT(write(keyboard_.get(), (line + '\n').data(), line.size() + 1), 0);
  }
  bool echoes() const {
    termios mode{};
    return tcgetattr(keyboard_.get(), &mode) == 0 && (mode.c_lflag & ECHO) != 0;
  }

  std::optional<Process> process;
  std::string shown;

 private:
  Descriptor keyboard_{posix_openpt(O_RDWR | O_NOCTTY | O_NONBLOCK | O_CLOEXEC)};
};

}  // namespace framewire::test
