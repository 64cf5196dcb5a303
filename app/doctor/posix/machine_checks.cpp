#include "app/doctor/machine_checks.hpp"

namespace framewire::app {

std::vector<MachineCheck> check_machine() { return {}; }

}  // namespace framewire::app
