#pragma once

#include <string>
#include <vector>

#include "app/commands/json.hpp"

namespace framewire::app {

// Something about this machine that decides how well capture and serving work, whatever the backend.
struct MachineCheck {
  std::string field;  // in the JSON report
  Json value;         // null if it could not be found out
  std::string label;  // in the report for people
  std::string text;
};

// Only Windows has any checks. Each platform folder of the doctor defines this function.
std::vector<MachineCheck> check_machine();

}  // namespace framewire::app
