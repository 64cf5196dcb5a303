#include "support/posix/xvfb.hpp"

#include <fmt/format.h>

#include <random>
#include <stdexcept>

namespace framewire::test {

Xvfb::Xvfb(Size size, int depth, const std::vector<std::string>& extra_arguments)
    : depth_(depth), extra_arguments_(extra_arguments) {
  std::random_device random;
  for (int tries = 0; tries < 5; ++tries) {
    display_ = fmt::format(":{}", 1000 + random() % 20000);
    if (try_start(size)) return;
  }
  throw std::runtime_error("Xvfb did not start: " + process_->err());
}

Variables Xvfb::variables() const {
  return {{"DISPLAY", display_}, {"WAYLAND_DISPLAY", std::nullopt}, {"XDG_SESSION_TYPE", std::nullopt}};
}

void Xvfb::start(Size size) {
  if (!try_start(size)) throw std::runtime_error("Xvfb did not start again: " + process_->err());
}

bool Xvfb::try_start(Size size) {
  stop();
  // It writes its number to -displayfd once it accepts clients. GLX only slows its start.
  std::vector<std::string> command{
      "Xvfb",      display_,  "-displayfd", "1",
      "-nolisten", "tcp",     "-noreset",   "-extension",
      "GLX",       "-screen", "0",          fmt::format("{}x{}x{}", size.width, size.height, depth_)};
  command.insert(command.end(), extra_arguments_.begin(), extra_arguments_.end());
  process_ = std::make_unique<Process>(command);
  wait_until([this] { return process_->out().ends_with('\n') || process_->wait(0s); });
  return process_->out().ends_with('\n');
}

}  // namespace framewire::test
