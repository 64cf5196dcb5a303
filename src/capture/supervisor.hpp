#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "capture/backend.hpp"
#include "os/timer.hpp"

namespace framewire {

// Keeps some source open and delivering: retries, pauses, falls back, and returns to the better backend.
// It is all policy, and knows no OS. One thread makes, uses and destroys it.
class Supervisor {
 public:
  static constexpr int kMaxTries = 10;
  static constexpr Duration kFirstFrameDeadline = 500ms;
  static constexpr Duration kPausedRetry = 500ms;
  static constexpr Duration kProbeInterval = 1500ms;
  static constexpr Duration kRateCheckInterval = 250ms;
  // A source that is lost before it has given this many pictures, or run this long, was short-lived.
  static constexpr int kSteadyGrabs = 3;
  static constexpr Duration kSteadyTime = 200ms;
  // About ten seconds of them without a break, which is longer than a user drags a window's edge.
  static constexpr int kMaxShortLives = 100;
  static constexpr Duration kUnsteadyProbeInterval = 1min;

  struct Callbacks {
    // The first grab from each source is damaged all over. If this throws, the source has failed.
    std::function<void(const Grab&)> on_grab;
    // When a source has opened, and when its monitor's rate has changed.
    std::function<void(const SourceInfo&)> on_info;
    std::function<void(const Status&)> on_status;
  };

  // `backends` are best first. `stand_in` may be null.
  Supervisor(Backends backends, std::unique_ptr<Backend> stand_in, SourceRequest request, Timer& timer,
             Callbacks callbacks);

  // Works until there is a first picture, a pause, or a source that is just slow. Throws if it is hopeless.
  void start();
  // Delivers at most one grab, and waits for it for at most `timeout`.
  void step(Duration timeout = 1s);
  // Stops capturing until the next step().
  void suspend();
  // For a suspended capture that waits for its window. What goes wrong shows again at the next step().
  void look_at_window();
  bool ended() const { return status_.state == Status::State::kEnded; }
  const Backend& backend() const { return *candidates_[current_].backend; }
  std::string target() const { return backend().target(); }

 private:
  struct Candidate {
    std::unique_ptr<Backend> backend;
    Backend::Traits traits;
    std::string problem;   // why it was given up; empty once it delivers again
    bool refused = false;  // the user said no, so it is never probed
    int short_lives = 0;   // of its sources, in a row
    TimePoint no_probe_before{};
  };

  bool is_paused_by_lock() const;
  // While the screen is locked, no source is opened and no grab delivered.
  void check_lock() const;
  void adopt(std::size_t index, std::unique_ptr<Source> source);
  void wait_for_grab(Duration timeout);
  void check_rate();
  void deliver(Grab& grab);
  void drop_backends_of_other_targets();
  void stand_in();
  bool probe_better();
  void handle(const SourceFailure& failure);
  void retry(const std::string& reason, int grabs);
  bool is_steady(int grabs) const;
  void give_up_backend(const std::string& reason);
  void pause(ErrorCode code, const std::string& reason);
  void report(Status::State state, const std::string& reason, ErrorCode code = ErrorCode::kNone);
  std::string problems(std::size_t count) const;

  std::vector<Candidate> candidates_;
  std::unique_ptr<Backend> stand_in_;
  SourceRequest request_;
  Timer& timer_;
  Callbacks callbacks_;

  std::size_t current_ = 0;
  std::shared_ptr<void> watching_;  // from Backend::begin_watching()
  std::unique_ptr<Source> source_;
  bool starting_ = false;
  int failed_tries_ = 0;   // since the last picture
  int grabs_ = 0;          // from this source, up to kSteadyGrabs
  TimePoint steady_at_{};  // kSteadyTime after its first
  double refresh_hz_ = 0;
  TimePoint check_rate_at_{};
  TimePoint open_at_{};
  TimePoint probe_at_{};
  TimePoint stand_in_at_ = kNever;
  Status status_;
};

}  // namespace framewire
