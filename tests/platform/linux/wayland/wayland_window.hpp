#pragma once

#include <memory>
#include <string>

#include "image/image.hpp"

namespace framewire::test {

// Another program's window on a Wayland compositor, with no decoration. It is as large as what it shows.
class WaylandWindow {
 public:
  static constexpr const char* kTitle = "Test window";

  WaylandWindow(const std::string& socket_path, bool fullscreen);
  ~WaylandWindow();

  // Returns once the compositor has received the picture.
  void show(ImageView picture, const Region& changed);
  // Waits until the compositor has put the last picture on the screen.
  void wait_until_shown();

 private:
  struct Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace framewire::test
