#include "lock/lock_watch.hpp"

#include "base/explanation.hpp"
#include "framewire/error.hpp"
#include "os/timer.hpp"

namespace framewire {
namespace {

// A detector that has failed is made anew this often.
constexpr Duration kDetectorReopenInterval = 500ms;

// A desktop that does not answer may still be locked. A desktop that has gone has taken its lock with it.
bool may_still_be_locked(const std::exception& failure) {
  const auto* error = dynamic_cast<const Error*>(&failure);
  return error == nullptr || error->code() == ErrorCode::kDisplaySilent;
}

}  // namespace

LockWatch::LockWatch(const LockDetectors& detectors, ScreenLock& screen_lock, Log log,
                     const std::stop_token& cancel, Duration first_look_timeout)
    : screen_lock_(screen_lock), log_(std::move(log)) {
  for (const auto& [name, make] : detectors) {
    threads_.emplace_back(std::bind_front(&LockWatch::run, this), name, make);
  }
  std::unique_lock lock(mutex_);
  looked_.wait_for(lock, cancel, first_look_timeout, [&] { return have_looked_.size() == detectors.size(); });
}

void LockWatch::run(const std::stop_token& stop, const std::string& name, const MakeLockDetector& make) {
  std::string last_problem;
  do {
    try {
      const std::unique_ptr<LockDetector> detector = make(stop);
      if (!detector) return note_first_look(name);
      for (; !stop.stop_requested(); detector->wait_for_change()) {
        screen_lock_.report(name, detector->is_locked());
        note_first_look(name);
      }
    } catch (const std::exception& failure) {
      // The stop cuts a detector's connection, which must not pass for an unlock.
      if (stop.stop_requested()) return;
      if (!may_still_be_locked(failure)) screen_lock_.report(name, false);
      const std::string problem = explanation_of(failure);
      if (problem != last_problem) log_.debug("{} does not tell of a lock: {}", name, problem);
      last_problem = problem;
      note_first_look(name);
    }
  } while (sleep_until(Clock::now() + kDetectorReopenInterval, stop));
}

void LockWatch::note_first_look(const std::string& name) {
  const std::scoped_lock lock(mutex_);
  if (have_looked_.insert(name).second) looked_.notify_all();
}

}  // namespace framewire
