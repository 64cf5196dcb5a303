#pragma once

#include "control/injector.hpp"

namespace framewire::win32 {

// The injector sends its input through SendInput.
std::unique_ptr<Injector> make_injector(const std::stop_token& stop);

}  // namespace framewire::win32
