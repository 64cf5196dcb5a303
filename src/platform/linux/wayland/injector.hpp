#pragma once

#include "control/injector.hpp"
#include "platform/linux/wayland/compositor.hpp"

namespace framewire::wayland {

// Throws SourceFailure unless the compositor has virtual devices, and input can be kept within what the
// options share.
void check_takes_input(const Compositor& compositor, const CaptureOptions& options);

std::unique_ptr<Injector> make_injector(const std::string& socket_path, const std::stop_token& stop);

}  // namespace framewire::wayland
