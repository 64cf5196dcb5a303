#pragma once

#include <optional>
#include <string>

#include "image/image.hpp"
#include "support/posix/process.hpp"

namespace framewire::test {

// A headless sway of the test's own, with one output, HEADLESS-1, at 144 Hz.
class Sway {
 public:
  explicit Sway(Size size, bool xwayland = false);

  // Whether the sway on the PATH is 1.12 or later, which has ext-image-copy-capture for outputs and windows.
  static bool has_image_copy();

  void signal(int number) const { process_->signal(number); }
  std::string socket_path() const { return folder_ / "wayland-1"; }
  // For a program that should see this desktop and no other.
  Variables variables() const;

  // XWayland's, which it opens to us.
  std::string x_display() const;

  void start(Size size);
  void stop() { process_.reset(); }
  // Throws if sway refuses it.
  void command(const std::string& text) const;
  // What grim sees on this output, or on all.
  Image screenshot(const std::string& output = "") const;

 private:
  bool xwayland_;
  TempFolder folder_;
  std::optional<Process> process_;
};

}  // namespace framewire::test
