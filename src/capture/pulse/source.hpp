#pragma once

#include "capture/pulse/connection.hpp"
#include "capture/sound/service.hpp"

namespace framewire::pulse {

// `name` is that of one of the server's sources. Throws Error.
std::unique_ptr<SoundSource> open_source(Connection& connection, const std::string& name);

}  // namespace framewire::pulse
