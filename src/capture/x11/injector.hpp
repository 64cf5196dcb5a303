#pragma once

#include <string>

#include "capture/input/injector.hpp"

namespace framewire::x11 {

// Through XTEST.
std::unique_ptr<Injector> make_injector(const std::string& display_name, const std::stop_token& stop);

}  // namespace framewire::x11
