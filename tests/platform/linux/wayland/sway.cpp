#include "platform/linux/wayland/sway.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <sstream>
#include <stdexcept>

namespace framewire::test {

Sway::Sway(Size size, bool xwayland) : xwayland_(xwayland) { start(size); }

bool Sway::has_image_copy() {
  const std::string version = run({"sway", "--version"}).out;
  return std::stoi(version.substr(version.find("1.") + 2)) >= 12;
}

Variables Sway::variables() const {
  return {{"XDG_RUNTIME_DIR", folder_.path()},
          {"WAYLAND_DISPLAY", "wayland-1"},
          {"SWAYSOCK", folder_ / "commands"},
          {"DISPLAY", std::nullopt},
          {"DBUS_SESSION_BUS_ADDRESS", std::nullopt}};
}

// XWayland admits only sway's user, who may not be ours.
std::string Sway::x_display() const {
  const std::filesystem::path note = folder_ / "display";
  command(fmt::format("exec xhost '+si:localuser:#{}' && echo $DISPLAY >{}", geteuid(), note.string()));
  if (!wait_until([&] { return std::filesystem::exists(note) && read_file(note).ends_with('\n'); }))
    throw std::runtime_error("XWayland did not start");
  std::string display = read_file(note);
  display.pop_back();
  return display;
}

void Sway::start(Size size) {
  stop();
  std::filesystem::remove(folder_ / "commands");
  write_file(
      folder_ / "config",
      fmt::format("output HEADLESS-1 mode {}x{}@144Hz\nxwayland {}\nswaybg_command -\ndefault_border none\n",
                  size.width, size.height, xwayland_ ? "force" : "disable"));
  std::vector<std::string> command{"sway", "--config", folder_ / "config"};
  // sway runs only as an ordinary user.
  if (constexpr int kNobody = 65534; geteuid() == 0) {
    if (chown(folder_.path().c_str(), kNobody, kNobody) != 0)
      throw std::runtime_error("cannot hand sway its folder");
    command.insert(command.begin(),
                   {"setpriv", fmt::format("--reuid={}", kNobody), fmt::format("--regid={}", kNobody),
                    "--clear-groups", "--pdeathsig=keep"});
  }
  Variables settings = variables();
  settings["WAYLAND_DISPLAY"] = std::nullopt;
  settings["HOME"] = folder_.path();
  settings["WLR_BACKENDS"] = "headless";
  settings["WLR_RENDERER"] = "pixman";
  settings["WLR_LIBINPUT_NO_DEVICES"] = "1";
  process_.emplace(command, settings);
  const auto answers = [this] { return run({"swaymsg", "nop"}, variables()).exit_code == 0; };
  if (!wait_until([&] { return process_->wait(0s) || answers(); }) || process_->wait(0s)) {
    throw std::runtime_error("sway did not start: " + process_->err());
  }
}

void Sway::command(const std::string& text) const {
  const Outcome outcome = run({"swaymsg", "--", text}, variables());
  if (outcome.exit_code != 0) throw std::runtime_error(text + ": " + outcome.out + outcome.err);
}

Image Sway::screenshot(const std::string& output) const {
  std::vector<std::string> command{"grim", "-t", "ppm", "-"};
  if (!output.empty()) command.insert(command.begin() + 1, {"-o", output});
  const Outcome outcome = run(command, variables());
  std::istringstream file(outcome.out);
  std::string magic;
  Size size;
  int top_level = 0;
  if (!(file >> magic >> size.width >> size.height >> top_level).ignore()) {
    throw std::runtime_error("grim failed: " + outcome.err);
  }
  Image image(size);
  for (int y = 0; y < size.height; ++y) {
    for (Pixel& pixel : std::span(image.view().row(y), size.width)) {
      pixel = 0;
      for (int channel = 0; channel < 3; ++channel) pixel = pixel << 8 | file.get();
    }
  }
  return image;
}

}  // namespace framewire::test
