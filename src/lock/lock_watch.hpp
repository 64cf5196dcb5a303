#pragma once

#include <condition_variable>
#include <functional>
#include <map>
#include <memory>
#include <thread>
#include <vector>

#include "base/log.hpp"
#include "lock/screen_lock.hpp"

namespace framewire {

// One sign of a locked screen, from one OS interface. One thread makes, uses and destroys a detector. Every
// method throws Error, after which the detector is made anew.
class LockDetector {
 public:
  virtual ~LockDetector() = default;

  virtual bool is_locked() = 0;
  // Sleeps until is_locked() may have another answer, or until the stop.
  virtual void wait_for_change() = 0;
};

// A maker gives null where this desktop lacks the interface. The stop ends the detector's waits.
using MakeLockDetector = std::function<std::unique_ptr<LockDetector>(const std::stop_token&)>;
using LockDetectors = std::map<std::string, MakeLockDetector>;  // by name

// Keeps a ScreenLock up to date, with a thread for each detector.
class LockWatch {
 public:
  // A detector that does not answer holds up the start of a capture for no longer than this.
  static constexpr Duration kFirstLookTimeout = 1s;

  // Returns once every detector has looked, so that no picture of a locked screen is taken at the start.
  LockWatch(const LockDetectors& detectors, ScreenLock& screen_lock, Log log, const std::stop_token& cancel,
            Duration first_look_timeout = kFirstLookTimeout);

 private:
  void run(const std::stop_token& stop, const std::string& name, const MakeLockDetector& make);
  void note_first_look(const std::string& name);

  ScreenLock& screen_lock_;
  Log log_;
  std::mutex mutex_;
  std::condition_variable_any looked_;
  std::set<std::string> have_looked_;
  std::vector<std::jthread> threads_;
};

}  // namespace framewire
