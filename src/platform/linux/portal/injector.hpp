#pragma once

#include <memory>
#include <vector>

#include "control/injector.hpp"
#include "platform/linux/portal/devices.hpp"
#include "platform/linux/portal/stream_areas.hpp"

namespace framewire::portal {

// What control has of one share. The share covers all monitors that there were at its start.
struct Control {
  std::unique_ptr<Devices> devices;
  std::vector<GrantedStream> streams;
  std::shared_ptr<StreamAreas> areas = std::make_shared<StreamAreas>();
  std::size_t monitor_count = 0;
};

// The maker's injectors do not keep the session open. They take points in the picture.
MakeInjector injector_maker(const std::weak_ptr<const Control>& control);

}  // namespace framewire::portal
