#pragma once

#include "listen/service.hpp"

namespace framewire {

std::unique_ptr<SoundService> connect_to_pulse(const std::stop_token& stop);

}  // namespace framewire
