#pragma once

#include <condition_variable>
#include <mutex>
#include <stop_token>

#include "app/console/console.hpp"
#include "app/console/process.hpp"
#include "base/time.hpp"

namespace framewire::app {

// Ctrl-C and SIGTERM. At first they end the program on the spot with exit code 0, which covers prompts,
// connecting and any other wait. A subcommand that has something to finish calls defer().
class Interrupts {
 public:
  explicit Interrupts(Console& console);
  ~Interrupts();

  // From now on an interrupt stops the token, and ends the program only if it still runs after `grace`.
  std::stop_token defer(Duration grace = 800ms);
  // Sleeps, after defer(). Returns true as soon as there has been an interrupt.
  bool wait_for(Duration timeout);

 private:
  void on_signal();

  Console& console_;
  std::mutex mutex_;
  std::condition_variable_any changed_;
  std::stop_source stop_;
  Duration grace_{};
  bool finished_ = false;
  SignalWatcher watcher_;  // last, because it calls on_signal()
};

}  // namespace framewire::app
