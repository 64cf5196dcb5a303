#pragma once

#include "listen/service.hpp"
#include "platform/linux/pulse/selection.hpp"

namespace framewire::pulse {

// Records from whatever the selection chooses, as the server changes. A connection serves one source at a
// time. Throws Error.
std::unique_ptr<SoundSource> open_source(PulseConnection& connection, std::unique_ptr<Selection> selection);

}  // namespace framewire::pulse
