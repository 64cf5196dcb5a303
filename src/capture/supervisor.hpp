#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "capture/backend.hpp"
#include "os/timer.hpp"

namespace framewire {

// Keeps some source open and delivering: retries, pauses, falls back, and returns to the better backend. It
// is all policy, and knows no OS. One thread makes, uses and destroys it, but for interrupt().
class Supervisor {
 public:
  // A backend is given up once this many sources in a row were lost without a picture in between.
  static constexpr int kMaxTries = 10;
  // If a source's first picture takes longer than this, the stand-in gives one.
  static constexpr Duration kFirstFrameDeadline = 500ms;
  // A paused capture tries to open its source this often.
  static constexpr Duration kPausedRetry = 500ms;
  // After a fallback, the better backends are tried again this often.
  static constexpr Duration kProbeInterval = 1500ms;
  // A source is asked this often whether its monitor's rate has changed.
  static constexpr Duration kRateCheckInterval = 250ms;
  // A source is short-lived if it is lost before it has given this many pictures, or run this long.
  static constexpr int kSteadyGrabs = 3;
  static constexpr Duration kSteadyTime = 200ms;
  // This many short lives in a row take about ten seconds, which is longer than a user drags a window's edge.
  static constexpr int kMaxShortLives = 100;
  // A backend that was left for its short lives is not tried again for this long.
  static constexpr Duration kUnsteadyProbeInterval = 1min;

  struct Callbacks {
    // The first grab from each source is damaged all over. If on_grab throws, the source has failed.
    std::function<void(const Grab&)> on_grab;
    // on_info is called when a source has opened, and when its monitor's rate has changed.
    std::function<void(const SourceInfo&)> on_info;
    std::function<void(const Status&)> on_status;
  };

  // `backends` are best first. `stand_in` may be null.
  Supervisor(Backends backends, std::unique_ptr<Backend> stand_in, SourceRequest request, Timer& timer,
             Callbacks callbacks);

  // Steps until there is a first picture, a pause, or a source that is just slow. Throws if no backend can
  // work, or the options name no target.
  void start();
  // Delivers at most one grab, and waits no longer than `timeout` for it.
  void step(Duration timeout = 1s);
  // Delivers all that has changed up to this call, and returns true. Without a source that has given a
  // picture, it takes a step() instead and returns false.
  bool catch_up();
  // Any thread may call this, to end the wait for a grab in the present step() or the next.
  void interrupt();
  // Stops capturing until the next step().
  void suspend();
  // Lets the backend of a suspended capture keep up with its window. A failure is ignored, since it shows
  // again at the next step().
  void look_at_window();
  bool ended() const { return status_.state == Status::State::kEnded; }
  Backend& backend() const { return *candidates_[current_].backend; }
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
  void throw_if_locked() const;
  void adopt(std::size_t index, std::unique_ptr<Source> source);
  // Opens a source if none is open, and then runs `use_source`. Returns false if that has not run to its end.
  bool with_source(const std::function<void()>& use_source);
  void wait_for_grab(Duration timeout);
  std::optional<Grab> next_unless_interrupted(TimePoint deadline);
  void check_rate();
  void deliver(Grab& grab);
  void drop_backends_of_other_targets();
  void show_stand_in();
  bool return_to_better_backend();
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
  bool shows_stand_in_ = false;  // for this source
  Status status_;

  std::mutex interrupt_mutex_;  // for the next two
  Source* waiting_source_ = nullptr;
  bool is_interrupted_ = false;
};

}  // namespace framewire
