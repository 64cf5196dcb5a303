#pragma once

#include <string>

#include "framewire/error.hpp"

namespace framewire::app {

// The error's message, and the option or command that helps. The library knows neither.
std::string with_advice(const Error& error, std::string_view remote_prefix = "--");

}  // namespace framewire::app
