#pragma once

#include <string>

#include "capture/platform.hpp"

namespace framewire {

// The parts of the system that this build is for.
Platform native_platform();

// The native platform, with the demo among its backends. If `backend` names the demo, nothing of this
// computer's screen is shown, so the sound is the demo's too, and a lock does not matter.
Platform platform_for(const std::string& backend);

// The backends that options.backend allows here, best first. Throws UsageError for an unknown name.
Backends choose_backends(const CaptureOptions& options);

}  // namespace framewire
