#pragma once

#include <condition_variable>
#include <mutex>
#include <stop_token>
#include <string>

#include "app/console/console.hpp"
#include "app/console/process.hpp"
#include "base/time.hpp"

namespace framewire::app {

// Ctrl-C, SIGTERM and SIGHUP. main() has them end the program on the spot, which covers prompts, connecting
// and any other wait. A subcommand that has something to finish gives them a grace.
class Interrupts {
 public:
  explicit Interrupts(Console& console);
  ~Interrupts();

  // From now on an interrupt stops the token, and ends the program only if it still runs after `grace`: with
  // exit code 0, or with 1 if there is a `loss` to report. It restarts the grace of an earlier interrupt.
  std::stop_token defer(Duration grace = 800ms, std::string loss = "");
  // Sleeps, after defer(). Returns true as soon as there has been an interrupt.
  bool wait_for(Duration timeout);

 private:
  void on_signal();

  Console& console_;
  std::mutex mutex_;
  std::condition_variable_any changed_;
  std::stop_source stop_;
  Duration grace_ = 2s;  // at first, until main() knows what an interrupt would lose
  std::string loss_;
  int deferrals_ = 0;
  bool finished_ = false;
  SignalWatcher watcher_;  // last, because it calls on_signal()
};

}  // namespace framewire::app
