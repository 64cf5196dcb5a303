#pragma once

#include <mmdeviceapi.h>

#include "listen/service.hpp"
#include "platform/windows/common/win32.hpp"

namespace framewire::win32 {

// Reads a microphone, or what an output plays. Throws Error.
std::unique_ptr<SoundSource> open_wasapi_source(IMMDevice& device, SoundDeviceKind kind,
                                                const std::stop_token& stop);

}  // namespace framewire::win32
