#pragma once

#include <memory>
#include <string>

#include "capture/backend.hpp"
#include "capture/target_identity.hpp"
#include "platform/linux/wayland/compositor.hpp"

namespace framewire::wayland {

// The monitor or window that the options first meant. The choice outlives the sources.
struct Chosen {
  TargetIdentity identity;
  std::string window_identifier;  // empty while no window is followed
};

// Throws SourceFailure if the compositor has neither of the protocols.
void check_copies_outputs(const Compositor& compositor);

std::unique_ptr<Source> make_source(std::unique_ptr<Compositor> compositor, const CaptureOptions& options,
                                    Chosen& chosen);

}  // namespace framewire::wayland
