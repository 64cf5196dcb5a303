#include "listen/service.hpp"

#include "platform/demo/demo_sound.hpp"

namespace framewire {

ConnectToSound sound_of_backend(const std::string& backend) {
  return backend == "demo" ? connect_to_demo_sound : connect_to_platform_sound;
}

std::vector<SoundDeviceInfo> list_sound_devices(const std::string& backend) {
  return sound_of_backend(backend)({})->devices();
}

}  // namespace framewire
