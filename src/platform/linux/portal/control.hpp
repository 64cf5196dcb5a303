#pragma once

#include <memory>

#include "capture/backend.hpp"
#include "platform/linux/portal/injector.hpp"
#include "platform/linux/portal/session.hpp"

// When the portal may give control. The portal does not tell where the focus is, so keys stay within what is
// shared only if that is the whole desktop. Both functions throw SourceFailure.
namespace framewire::portal {

// Call this before the user is asked.
void check_control_is_possible(const PortalSession& session, const SourceRequest& request);

// Throws if the user has granted too little. Drops the streams that mirror the only monitor.
std::shared_ptr<const Control> take_control(const std::shared_ptr<PortalSession>& session, Grant& grant,
                                            const SourceRequest& request);

}  // namespace framewire::portal
