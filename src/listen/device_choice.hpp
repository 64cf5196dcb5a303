#pragma once

#include "listen/service.hpp"

namespace framewire {

// "sound output" or "microphone".
std::string_view noun_of(SoundDeviceKind kind);

// Finds the device with this id or name, or else with this text as a part of its name. An empty text means
// the default. Throws a UsageError with kNoTarget, which lists the devices that there are.
SoundDeviceInfo choose_sound_device(std::vector<SoundDeviceInfo> devices, SoundDeviceKind kind,
                                    const std::string& id_or_name);

}  // namespace framewire
