#pragma once

#include <fstream>
#include <list>

#include "sound/samples.hpp"
#include "support/posix/process.hpp"

namespace framewire::test {

// A real PulseAudio or PipeWire with no hardware, which this process and its children use while it lives. Its
// outputs are `speakers`, the default, and `headphones`, which has six channels at 44.1 kHz.
class SoundServer {
 public:
  explicit SoundServer(std::string program);
  SoundServer(const SoundServer&) = delete;
  SoundServer& operator=(const SoundServer&) = delete;
  // After a failure it prints what the server has to say, since the fault may be the server's.
  ~SoundServer();

  void start();
  void stop() { processes_.clear(); }
  // Returns the output of pactl, which must succeed.
  static std::string control(std::vector<std::string> arguments);
  // Plays the samples over and over for a minute, for as long as the result lives.
  std::unique_ptr<Process> play(SampleSpan samples, const std::string& output);
  // A file that holds that minute, as raw samples.
  std::string minute_of(SampleSpan samples);
  // PipeWire drops what a late client owes it, and without real-time priority short periods are often missed.
  void prevent_dropouts() const;

 private:
  std::string program_;
  TempFolder folder_;
  std::list<ScopedVariable> variables_;
  std::list<Process> processes_;
  int files_ = 0;
};

// Listens to an output through parec, so that no code under test takes part.
class Ear {
 public:
  explicit Ear(const std::string& output);
  // Whether the latest sound that it got is loud.
  bool hears_beep();

 private:
  TempFolder folder_;
  Process recorder_;
  std::streamoff read_bytes_ = 0;
  bool is_loud_ = false;
};

}  // namespace framewire::test
