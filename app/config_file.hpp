#pragma once

#include <CLI/CLI.hpp>
#include <map>
#include <string>
#include <vector>

namespace framewire::app {

struct ConfiguredArguments {
  std::vector<std::string> arguments;
  // For each option whose value comes from the file, such as "--fps", the words that begin an error about
  // that value. They name the file and the line.
  std::map<std::string, std::string> error_prefixes;
};

// Inserts the options from the file that --config names just after the command. So they are checked as typed
// options are, and a typed option replaces the file's. Throws UsageError.
ConfiguredArguments with_config_file(std::vector<std::string> arguments, const CLI::App& program);

}  // namespace framewire::app
