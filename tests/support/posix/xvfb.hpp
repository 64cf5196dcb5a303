#pragma once

#include <memory>
#include <string>
#include <vector>

#include "framewire/geometry.hpp"
#include "support/posix/process.hpp"

namespace framewire::test {

// An X server of the test's own.
class Xvfb {
 public:
  explicit Xvfb(Size size = {640, 480}, int depth = 24, const std::vector<std::string>& extra_arguments = {});

  // Such as ":1234". The number is high and random, so no other test takes it while the server is stopped.
  const std::string& display() const { return display_; }
  // For a program that should see this display and no other desktop.
  Variables variables() const;
  int pid() const { return process_->pid(); }

  void stop() { process_.reset(); }
  // Starts it again on the same display.
  void start(Size size);

 private:
  bool try_start(Size size);

  int depth_;
  std::vector<std::string> extra_arguments_;
  std::string display_;
  std::unique_ptr<Process> process_;
};

}  // namespace framewire::test
