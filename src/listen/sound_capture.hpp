#pragma once

#include <mutex>
#include <thread>

#include "feed/hub.hpp"
#include "listen/input_reader.hpp"
#include "sound/mixer.hpp"

namespace framewire {

// Reads each device or program that the options name on a thread of its own, and publishes the mix. The
// devices are open only while someone listens and the pictures are live.
class SoundCapture {
 public:
  // Throws UsageError for a name that fits no device, and for a program where the system cannot single one
  // out. If there is no device to be had, or the program is not running, it only warns.
  SoundCapture(const CaptureOptions& options, const ConnectToSound& connect, Hub& hub,
               const std::stop_token& cancel);

  // The capture thread tells which process owns the shared window; nothing while that is not known.
  void set_window_process(std::optional<std::uint32_t> process_id);

 private:
  void check(std::vector<WantedInput>& wanted, const ConnectToSound& connect, const std::stop_token& cancel);
  void run(std::size_t input, InputReader& reader, const std::stop_token& stop);
  void mix(std::size_t input, const std::vector<StreamBlock>& blocks);
  void report(std::size_t input, const std::string& problem);
  std::string set_problem(std::size_t input, const std::string& problem);

  Hub& hub_;
  Log log_;
  const bool follows_window_;
  std::optional<Program> program_;
  std::mutex mutex_;
  Mixer mixer_;
  std::vector<std::string> problems_;  // for each input
  std::vector<std::jthread> threads_;
};

}  // namespace framewire
