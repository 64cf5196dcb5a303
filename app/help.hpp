#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace framewire::app {

// Turns the other usual ways of asking for the help or the version into --help and --version: no arguments,
// `help`, `help serve`, `serve help`, `-help`, `/?` and `version`.
std::vector<std::string> with_help_as_option(std::vector<std::string> arguments);

// The examples that end a command's help. An empty name gives those of the program's own help.
std::string help_examples(std::string_view command);

}  // namespace framewire::app
