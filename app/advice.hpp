#pragma once

#include <string>

#include "framewire/error.hpp"

namespace framewire::app {

// Returns the error's message, and names the option or command that helps. The library knows no options or
// commands.
std::string with_advice(const Error& error, std::string_view remote_prefix = "--");

}  // namespace framewire::app
