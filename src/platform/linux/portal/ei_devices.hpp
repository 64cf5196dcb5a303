#pragma once

#include <memory>

#include "os/posix/descriptor.hpp"
#include "platform/linux/portal/devices.hpp"

namespace framewire::portal {

bool is_libei_installed();

// Input through libei, straight to the compositor at the socket's other end. Throws Error.
std::unique_ptr<Devices> make_ei_devices(const Descriptor& socket);

}  // namespace framewire::portal
