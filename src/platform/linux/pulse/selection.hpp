#pragma once

#include <memory>
#include <set>

#include "listen/program.hpp"
#include "platform/linux/pulse/record_stream.hpp"
#include "platform/linux/pulse/survey.hpp"

namespace framewire::pulse {

// Decides where to record from, each time that the server has changed.
class Selection {
 public:
  virtual ~Selection() = default;

  // Throws Error if the device is gone.
  virtual std::set<Tap> choose(const Survey& server) = 0;
  // Whether choose() has a new answer although the server is the same.
  virtual bool is_outdated() const { return false; }
  // As SoundSource::problem().
  virtual std::string problem() const = 0;
};

std::unique_ptr<Selection> select_microphone(std::string name);
std::unique_ptr<Selection> select_output(std::string name);
std::unique_ptr<Selection> select_program(PulseConnection& connection, Program& program);

}  // namespace framewire::pulse
