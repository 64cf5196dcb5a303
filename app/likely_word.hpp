#pragma once

#include <CLI/CLI.hpp>
#include <optional>
#include <string>
#include <string_view>

// Guesses the command or option that a mistyped name was meant to be. Letter case is ignored.
namespace framewire::app {

std::optional<std::string> likely_command(std::string_view typed, const CLI::App& program);
// `typed` and the result have no leading dashes.
std::optional<std::string> likely_option(std::string_view typed, const CLI::App& command);

}  // namespace framewire::app
