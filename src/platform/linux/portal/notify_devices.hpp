#pragma once

#include <memory>

#include "platform/linux/portal/devices.hpp"
#include "platform/linux/portal/session.hpp"

namespace framewire::portal {

// Input through the portal's own Notify calls, for where libei cannot be used.
std::unique_ptr<Devices> make_notify_devices(std::shared_ptr<PortalSession> session);

// Mutter takes the points of the Notify calls as pixels, and the portal refuses any point beyond the logical
// size.
SourceFailure cannot_point_on_scaled_monitor();

}  // namespace framewire::portal
