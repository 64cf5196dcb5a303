#pragma once

#include <memory>
#include <stop_token>
#include <string>
#include <vector>

#include "framewire/geometry.hpp"

namespace framewire::wayland {
class Compositor;
}

namespace framewire::portal {

struct Monitor {
  std::string name;
  Rect logical_area;
  bool is_scaled = false;  // Its logical units are not its pixels.
};

// All the desktop's monitors, shared or not. The portal does not tell of them, so the compositor is asked.
class Monitors {
 public:
  explicit Monitors(std::stop_token stop);
  ~Monitors();

  // Lists the monitors as they are now. Monitors that mirror each other count as one. Throws SourceFailure.
  std::vector<Monitor> list();

 private:
  std::stop_token stop_;
  std::unique_ptr<wayland::Compositor> compositor_;
};

}  // namespace framewire::portal
