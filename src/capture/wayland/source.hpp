#pragma once

#include <memory>
#include <optional>
#include <string>

#include "capture/backend.hpp"
#include "capture/target_identity.hpp"
#include "capture/wayland/compositor.hpp"

namespace framewire::wayland {

// What the options first meant. It outlives the sources.
struct Chosen {
  struct Window {
    std::string identifier;
    std::string description;
  };

  TargetIdentity monitor;
  std::optional<Window> window;
};

// Throws SourceFailure if the compositor has neither of the protocols.
void check_copies_outputs(const Compositor& compositor);

std::unique_ptr<Source> make_source(std::unique_ptr<Compositor> compositor, const CaptureOptions& options,
                                    Chosen& chosen);

}  // namespace framewire::wayland
