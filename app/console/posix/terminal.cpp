#include "app/console/terminal.hpp"

#include <fcntl.h>
#include <sys/ioctl.h>
#include <termios.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <cstdlib>

namespace framewire::app {
namespace {

// Returns whether the mode was changed.
bool set_echo(bool on) {
  termios mode{};
  if (tcgetattr(STDIN_FILENO, &mode) != 0 || ((mode.c_lflag & ECHO) != 0) == on) return false;
  mode.c_lflag ^= ECHO;
  return tcsetattr(STDIN_FILENO, TCSANOW, &mode) == 0;
}

}  // namespace

struct Terminal::Impl {
  std::atomic<bool> echo_is_off{false};
};

Terminal::Terminal() : impl_(std::make_unique<Impl>()) {
  // If we were started without one of the standard streams, a socket would take its number and get our
  // messages.
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (fcntl(stream, F_GETFD) < 0) open("/dev/null", O_RDONLY);
  }
}

Terminal::~Terminal() = default;

bool Terminal::write(Stream stream, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t count =
        ::write(stream == Stream::kOut ? STDOUT_FILENO : STDERR_FILENO, bytes.data(), bytes.size());
    if (count < 0 && errno != EINTR) return false;
    if (count > 0) bytes.remove_prefix(static_cast<std::size_t>(count));
  }
  return true;
}

std::optional<int> Terminal::columns() const {
  const char* kind = std::getenv("TERM");
  winsize size{};
  if (!kind || std::string_view(kind) == "dumb" || ioctl(STDERR_FILENO, TIOCGWINSZ, &size) != 0) return {};
  return size.ws_col > 0 ? std::optional<int>(size.ws_col) : std::nullopt;
}

bool Terminal::is_interactive() const { return isatty(STDIN_FILENO) == 1; }

void Terminal::hide_echo() {
  if (set_echo(false)) impl_->echo_is_off = true;
}

void Terminal::restore_echo() {
  if (impl_->echo_is_off.exchange(false)) set_echo(true);
}

std::optional<std::string> Terminal::read_line() {
  std::string line;
  for (char byte = 0;;) {
    const ssize_t count = read(STDIN_FILENO, &byte, 1);
    if (count < 0 && errno == EINTR) continue;
    if (count <= 0) return std::nullopt;
    if (byte == '\n') return line;
    line += byte;
  }
}

}  // namespace framewire::app
