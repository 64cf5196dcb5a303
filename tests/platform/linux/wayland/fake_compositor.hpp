#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "image/image.hpp"

namespace framewire::test {

// Just enough of a compositor to be captured, for what headless sway 1.7 cannot do: ext-image-copy-capture,
// outputs that are unplugged, unusual buffers, and the ways of other compositors. It starts with one output.
class FakeCompositor {
 public:
  static constexpr const char* kFirstOutput = "FAKE-1";
  // Of the top left pixel, in a copy that includes the cursor.
  static constexpr Pixel kCursorColour = 0x123456;

  struct Options {
    Size size{131, 77};            // upright
    std::uint32_t shm_format = 1;  // XRGB8888; any other is filled as XBGR8888
    std::uint32_t transform = 0;   // of every output, 0 to 3
    bool screencopy = true;
    bool image_copy = false;  // with its windows
    bool copies_fail = false;
    bool lists_virtual_devices = false;  // which do nothing
    // As Hyprland: a buffer is upright, whatever the output's transform.
    bool upright_buffers = false;

    // These are for screencopy.
    int padding_px = 0;
    bool y_inverted = false;
    // As niri: of one manager's copies that wait for damage, only the oldest is served.
    bool serves_in_turn = false;
  };

  explicit FakeCompositor(const Options& options);
  ~FakeCompositor();

  std::string socket_path() const;
  // Replaces the outputs, at once, by these from left to right. Each keeps the picture shown under its name.
  void set_outputs(const std::vector<std::string>& names);
  void set_refresh_hz(int refresh_hz);
  void open_window(const std::string& name, const std::string& title, const std::string& app_id = "program");
  void close_window(const std::string& name);
  // On the output or in the window of this name, which takes the picture's size.
  void show(const std::string& name, ImageView picture, const Region& changed);
  // As by SIGSTOP and SIGCONT.
  void set_stopped(bool stopped);

 private:
  struct Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace framewire::test
