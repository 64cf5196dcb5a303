#pragma once

#include <CLI/CLI.hpp>
#include <string>
#include <vector>

namespace framewire::app {

// Puts the options from the file that --config names just after the command, so that they are checked as
// typed ones are, and typed ones replace them. Throws UsageError.
std::vector<std::string> with_config_file(std::vector<std::string> arguments, const CLI::App& program);

}  // namespace framewire::app
