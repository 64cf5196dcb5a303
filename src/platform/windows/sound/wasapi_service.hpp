#pragma once

#include "listen/service.hpp"

namespace framewire::win32 {

std::unique_ptr<SoundService> connect_to_wasapi(const std::stop_token& stop);

}  // namespace framewire::win32
