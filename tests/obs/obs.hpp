#pragma once

#include "app/program.hpp"

namespace framewire::test {

// The real OBS with the plug-in, at 320x180 and 30 fps. Its one scene is filled by a source called "game".
class Obs {
 public:
  explicit Obs(const nlohmann::json& source_settings);

  // Runs Lua, with the functions of remote.lua, and gives what it returns.
  std::string call(const std::string& lua) const;
  testing::AssertionResult comes_to_give(const std::string& lua, std::string_view part) const;
  // Returns the file.
  std::string record(Duration length) const;
  // Whether it ends by itself when it is asked to.
  testing::AssertionResult quits();

 private:
  void write_settings(const nlohmann::json& source_settings) const;

  TempFolder home_;
  Xvfb display_{{1280, 900}};
  std::optional<Process> process_;
};

}  // namespace framewire::test
