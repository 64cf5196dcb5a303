#include "capture/supervisor.hpp"

#include <gmock/gmock.h>

#include <utility>

#include "support/images.hpp"

namespace framewire::test {
namespace {

using Kind = SourceFailure::Kind;
using State = Status::State;
using testing::HasSubstr;

class FakeTimer : public Timer {
 public:
  TimePoint now() const override { return now_; }
  void sleep_until(TimePoint deadline, const std::stop_token& /*stop*/) override {
    now_ = std::max(now_, deadline);
  }

 private:
  TimePoint now_ = TimePoint{} + 1h;
};

// What the test wants of one backend, and what it saw.
struct Script {
  std::optional<Kind> fault;
  bool opens_despite_fault = false;
  bool silent = false;
  std::optional<int> grabs_until_lost;
  Duration time_to_open{};
  int opens = 0;
  int open_sources = 0;

  void act() const {
    if (fault) throw SourceFailure(*fault, "scripted fault");
  }
};

class FakeSource : public Source {
 public:
  FakeSource(Script& script, Timer& timer) : script_(script), timer_(timer) { ++script_.open_sources; }
  ~FakeSource() override { --script_.open_sources; }

  std::optional<Grab> next(TimePoint deadline) override {
    script_.act();
    if (grabs_ == script_.grabs_until_lost) throw SourceFailure(Kind::kLost, "scripted loss");
    timer_.sleep_until(script_.silent ? deadline : timer_.now() + 7ms, {});
    if (script_.silent) return std::nullopt;
    ++grabs_;
    return Grab{.pixels = image_.view(), .damage = Rect{0, 0, 1, 1}};
  }
  SourceInfo info() const override { return {}; }

 private:
  Script& script_;
  Timer& timer_;
  Image image_{{4, 4}};
  int grabs_ = 0;
};

class FakeBackend : public Backend {
 public:
  FakeBackend(Traits traits, Script& script, Timer& timer)
      : traits_(std::move(traits)), script_(script), timer_(timer) {}

  Traits traits() const override { return traits_; }
  std::vector<MonitorInfo> monitors() override { return {}; }
  std::string target() const override { return ""; }
  std::unique_ptr<Source> open(const SourceRequest& /*request*/) override {
    // Desktop Duplication refuses a second duplication of one output.
    EXPECT_TRUE(traits_.prompt || script_.open_sources == 0);
    ++script_.opens;
    timer_.sleep_until(timer_.now() + script_.time_to_open, {});
    if (!script_.opens_despite_fault) script_.act();
    return std::make_unique<FakeSource>(script_, timer_);
  }

 private:
  Traits traits_;
  Script& script_;
  Timer& timer_;
};

class SupervisorTest : public testing::Test {
 protected:
  void start(bool with_fallback = true) {
    const auto make_plain = [&] {
      return std::make_unique<FakeBackend>(Backend::Traits{"plain", true}, plain, timer);
    };
    Backends backends;
    backends.push_back(std::make_unique<FakeBackend>(best_traits, best, timer));
    if (with_fallback) backends.push_back(make_plain());
    const Log log(
        [this](LogLevel level, std::string_view) { warnings += level == LogLevel::kWarning ? 1 : 0; });
    const auto on_grab = [this](const Grab& grab) {
      if (grabs++ > 0) longest_gap = std::max(longest_gap, timer.now() - grabbed_at);
      grabbed_at = timer.now();
      whole_grabs += grab.damage.covers(grab.pixels.bounds()) ? 1 : 0;
    };
    supervisor.emplace(std::move(backends), make_plain(),
                       SourceRequest{.log = log, .screen_lock = screen_lock}, timer,
                       Supervisor::Callbacks{on_grab, [](const SourceInfo&) {},
                                             [this](const Status& now) { status = now; }});
    supervisor->start();
  }

  void run_for(Duration duration) {
    int steps_at_one_instant = 0;
    for (const TimePoint end = timer.now() + duration; timer.now() < end && !supervisor->ended();) {
      const TimePoint before = timer.now();
      supervisor->step();
      steps_at_one_instant = timer.now() == before ? steps_at_one_instant + 1 : 0;
      ASSERT_LT(steps_at_one_instant, 8) << "it spins";
    }
  }

  FakeTimer timer;
  Backend::Traits best_traits{"best"};
  std::shared_ptr<ScreenLock> screen_lock = std::make_shared<ScreenLock>();
  Script best;
  Script plain;
  Status status;
  int grabs = 0;
  int whole_grabs = 0;
  TimePoint grabbed_at;
  Duration longest_gap{};
  int warnings = 0;
  std::optional<Supervisor> supervisor;
};

TEST_F(SupervisorTest, TheFirstGrabOfEachSourceIsWhole) {
  start();
  run_for(1s);
  EXPECT_EQ(status, (Status{State::kRunning, "best", ""}));
  EXPECT_EQ(whole_grabs, 1);

  best.fault = Kind::kLost;
  supervisor->step();
  best.fault.reset();
  supervisor->step();
  EXPECT_EQ(whole_grabs, 2);
  EXPECT_EQ(plain.opens, 0);
}

TEST_F(SupervisorTest, OpensProbesAndDeliversNothingWhileTheScreenIsLocked) {
  best.fault = Kind::kUnavailable;
  start();
  run_for(1s);
  screen_lock->report("a locker", true);
  const std::tuple before(grabs, best.opens, plain.opens);
  run_for(1h);
  EXPECT_EQ(status.code, ErrorCode::kScreenLocked);
  EXPECT_EQ(std::tuple(grabs, best.opens, plain.opens), before);
  EXPECT_EQ(plain.open_sources, 0);

  screen_lock->report("a locker", false);
  run_for(1s);
  EXPECT_EQ(status.state, State::kRunning);
}

TEST_F(SupervisorTest, IsPausedWhileABackendMayBeAskingTheUserAgain) {
  best_traits.may_ask_user = true;
  start(/*with_fallback=*/false);
  best.fault = Kind::kLost;
  supervisor->step();
  best.fault.reset();
  best.silent = true;
  supervisor->step(10ms);
  EXPECT_EQ(best.opens, 2);
  EXPECT_EQ(status.state, State::kPaused);
}

TEST_F(SupervisorTest, FallsBackAfterTenTriesSaysWhyOnceAndReturns) {
  start();
  best.fault = Kind::kLost;
  run_for(1s);
  EXPECT_EQ(best.opens, Supervisor::kMaxTries);
  run_for(1min);
  EXPECT_EQ(status, (Status{State::kRunning, "plain", "best: scripted fault"}));
  EXPECT_EQ(warnings, 1);

  best.fault.reset();
  run_for(2s);
  EXPECT_EQ(status, (Status{State::kRunning, "best", ""}));
  EXPECT_EQ(plain.open_sources, 0);
}

class ShortLivesTest : public SupervisorTest, public testing::WithParamInterface<int> {
 protected:
  ShortLivesTest() { best.grabs_until_lost = GetParam(); }
};

INSTANTIATE_TEST_SUITE_P(Grabs, ShortLivesTest, testing::Range(1, Supervisor::kSteadyGrabs));

TEST_P(ShortLivesTest, AreForgottenAfterASteadyRun) {
  start();
  run_for(15s);
  best.grabs_until_lost.reset();
  run_for(Supervisor::kUnsteadyProbeInterval + 2s);
  supervisor->suspend();
  best.grabs_until_lost = GetParam();
  run_for(1s);
  EXPECT_EQ(status.backend, "best");
}

TEST_P(ShortLivesTest, LeadToTheNextBackendUntilTheyEnd) {
  start();
  run_for(15s);
  EXPECT_EQ(status, (Status{State::kRunning, "plain", "best: scripted loss"}));
  run_for(10min);
  EXPECT_LE(best.opens, Supervisor::kMaxShortLives + 10);

  best.grabs_until_lost.reset();
  run_for(Supervisor::kUnsteadyProbeInterval + 2s);
  EXPECT_EQ(status, (Status{State::kRunning, "best", ""}));
  EXPECT_LT(longest_gap, 100ms);
}

TEST_P(ShortLivesTest, OnlySlowTheLastBackendDown) {
  start(false);
  run_for(1min);
  EXPECT_LT(best.opens, 1min / 80ms);
  EXPECT_LT(longest_gap, 100ms);
  EXPECT_EQ(warnings, 0);
}

TEST_P(ShortLivesTest, AreBetterThanAFallbackThatShowsNothing) {
  for (const Kind fault : {Kind::kUnavailable, Kind::kPaused}) {
    plain.fault = fault;
    start();
    grabs = 0;
    run_for(1min);
    EXPECT_GT(grabs, 500);
    EXPECT_LT(longest_gap, 2 * Supervisor::kProbeInterval);
  }
}

TEST_P(ShortLivesTest, InBurstsAsFromResizingChangeNothing) {
  start();
  for (int drag = 0; drag < 20; ++drag) {
    best.grabs_until_lost = GetParam();
    run_for(5s);
    best.grabs_until_lost.reset();
    supervisor->step();
    best.silent = drag < 10;  // Time alone must end a run, and so must pictures alone.
    run_for(best.silent ? 300ms : 30ms);
    best.silent = false;
    best.fault = Kind::kLost;
    supervisor->step();
    best.fault.reset();
  }
  EXPECT_EQ(std::tuple(plain.opens, warnings), std::tuple(0, 0));
}

TEST_F(SupervisorTest, APauseIsRetriedForEverAndNeverReplaced) {
  start();
  best.fault = Kind::kPaused;
  run_for(10min);
  EXPECT_EQ(status, (Status{State::kPaused, "best", "scripted fault", ErrorCode::kOther}));
  EXPECT_NEAR(best.opens, 1200, 5);
  EXPECT_EQ(plain.opens, 0);
  EXPECT_EQ(warnings, 1);

  best.fault.reset();
  run_for(1s);
  EXPECT_EQ(status.state, State::kRunning);
}

TEST_F(SupervisorTest, APauseIsForgottenWhileNobodyWatches) {
  best.fault = Kind::kPaused;
  start();
  supervisor->suspend();
  EXPECT_EQ(status.state, State::kStarting);
}

TEST_F(SupervisorTest, ASlowProbeDoesNotStarveTheFallback) {
  best.fault = Kind::kUnavailable;
  start();
  best.time_to_open = 2s;
  run_for(35s);
  EXPECT_GT(grabs, 2000);
}

TEST_F(SupervisorTest, ANamedBackendIsRetriedButNeverReplaced) {
  start(false);
  best.fault = Kind::kUnavailable;
  run_for(1min);
  EXPECT_EQ(status.state, State::kPaused);
  best.fault.reset();
  run_for(1s);
  EXPECT_EQ(status, (Status{State::kRunning, "best", ""}));
  EXPECT_EQ(plain.opens, 0);
}

TEST_F(SupervisorTest, ALateFirstFrameIsStoodInForOnce) {
  best.silent = true;
  const TimePoint begun = timer.now();
  start();
  EXPECT_LT(timer.now() - begun, 520ms);
  run_for(1min);
  EXPECT_EQ(status, (Status{State::kRunning, "best", ""}));
  EXPECT_EQ(std::tuple(whole_grabs, best.opens, plain.opens), std::tuple(1, 1, 1));

  best.silent = false;
  supervisor->step();
  EXPECT_EQ(whole_grabs, 2);
}

TEST_F(SupervisorTest, NothingStandsInForAPrivateTarget) {
  best_traits.private_target = true;
  best.silent = true;
  start();
  run_for(1min);
  EXPECT_EQ(std::tuple(grabs, plain.opens, status.state), std::tuple(0, 0, State::kPaused));

  best.silent = false;
  supervisor->step();
  EXPECT_EQ(status, (Status{State::kRunning, "best", ""}));
}

TEST_F(SupervisorTest, APrivateTargetThatWasShownIsNeverReplaced) {
  best_traits.private_target = true;
  start();
  for (const Kind fault : {Kind::kLost, Kind::kUnavailable}) {
    best.fault = fault;
    run_for(1min);
    EXPECT_EQ(std::tuple(plain.opens, status.state), std::tuple(0, State::kPaused));
    best.fault.reset();
    run_for(1s);
    EXPECT_EQ(status, (Status{State::kRunning, "best", ""}));
  }
}

TEST_F(SupervisorTest, APrivateTargetNeverReplacesWhatWasShown) {
  best_traits.private_target = true;
  best.fault = Kind::kUnavailable;
  start();
  best.fault.reset();
  run_for(1min);
  EXPECT_EQ(std::tuple(best.opens, status.backend), std::tuple(1, "plain"));
}

TEST_F(SupervisorTest, AStillScreenIsNeverReopened) {
  start();
  best.silent = true;
  run_for(1h);
  EXPECT_EQ(std::tuple(best.opens, plain.opens, status.state), std::tuple(1, 0, State::kRunning));
}

TEST_F(SupervisorTest, HopelessStartsThrowWithEveryReason) {
  best.fault = Kind::kLost;
  plain.fault = Kind::kUnavailable;
  EXPECT_THAT([&] { start(); },
              testing::ThrowsMessage<Error>(HasSubstr("best: scripted fault; plain: scripted fault")));
  best.fault = Kind::kNoTarget;
  EXPECT_THROW(start(), UsageError);
  best.fault = Kind::kPaused;
  start();
  EXPECT_EQ(status.state, State::kPaused);
}

TEST_F(SupervisorTest, AUserWhoRefusesIsNotAskedAgain) {
  best.fault = Kind::kUnavailable;
  start();
  best.fault = Kind::kEnded;
  run_for(1min);
  plain.fault = Kind::kUnavailable;
  run_for(1min);
  EXPECT_EQ(best.opens, 2);

  plain.fault = Kind::kEnded;
  run_for(1s);
  EXPECT_TRUE(supervisor->ended());
}

TEST_F(SupervisorTest, RecoversFromAnySequenceOfFaults) {
  const std::optional<Kind> faults[] = {std::nullopt, Kind::kLost, Kind::kPaused, Kind::kUnavailable,
                                        Kind::kNoTarget};
  start();
  Random random(1);
  for (int round = 0; round < 1000; ++round) {
    for (int phase = random.between(1, 5); phase > 0; --phase) {
      for (Script* script : {&best, &plain}) {
        script->fault = faults[random.between(0, 4)];
        script->opens_despite_fault = random.one_in(2);
        script->silent = random.one_in(5);
      }
      if (random.one_in(10)) supervisor->suspend();
      run_for(1ms * random.between(1, 3000));
    }
    for (Script* script : {&best, &plain}) *script = {.open_sources = script->open_sources};
    const int grabs_before = grabs;
    run_for(600ms);
    ASSERT_GT(grabs, grabs_before) << "round " << round;
    run_for(1400ms);
    ASSERT_EQ(status, (Status{State::kRunning, "best", ""})) << "round " << round;
    ASSERT_EQ(best.open_sources + plain.open_sources, 1);
  }
}

}  // namespace
}  // namespace framewire::test
