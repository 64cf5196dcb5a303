#include "capture/target_identity.hpp"

#include <map>

#include "support/images.hpp"
#include "support/messages.hpp"

namespace framewire::test {
namespace {

class FakeWindows final : public WindowSystem {
 public:
  struct Window {
    std::string title;
    int program = 0;  // its process
    std::string name = "program " + std::to_string(program);
  };

  std::vector<WindowInfo> windows() override {
    std::vector<WindowInfo> all;
    for (const auto& [id, window] : open) all.push_back({id, window.title, {0, 0, 10, 10}});
    return all;
  }
  WindowOwner owner_of(std::uint64_t window) override {
    const Window& found = open.at(window);
    return {found.program, found.name};
  }
  void follow(std::uint64_t window) override {
    followed_window_ = window;
    followed_ = open.at(window).program;
  }
  bool is_of_followed_program(std::uint64_t window) override {
    return open.contains(window) && open.at(window).program == followed_ &&
           (replaces_windows || window == followed_window_);
  }
  bool may_replace_window() override { return program_runs; }

  std::map<std::uint64_t, Window> open{{7, {"Game", 1}}, {8, {"Mail", 2}}};
  bool program_runs = true;
  bool replaces_windows = true;  // as on Windows

 private:
  std::uint64_t followed_window_ = 0;
  int followed_ = 0;
};

class WindowIdentity : public testing::Test {
 protected:
  std::uint64_t find() { return identity.window("game", system, now); }

  FakeWindows system;
  TargetIdentity identity;
  TimePoint now = TimePoint{} + 1h;
};

TEST_F(WindowIdentity, StaysWithItsWindowWhateverTheTitlesBecome) {
  ASSERT_EQ(find(), 7U);
  system.open = {{7, {"Paused", 1}}, {8, {"Game", 2}}};
  EXPECT_EQ(find(), 7U);
}

TEST_F(WindowIdentity, NeverMovesToAnotherProgramThatTakesTheIdAndTheTitle) {
  ASSERT_EQ(find(), 7U);
  system.open[7].program = 2;
  system.program_runs = false;
  EXPECT_EQ(code_of([&] { find(); }), ErrorCode::kShareEnded);
}

TEST_F(WindowIdentity, WaitsForItsProgramsNextRunAndTakesNoOtherWindow) {
  identity.wait_for_closed_window();
  system.program_runs = false;
  system.open = {{7, {"Game", 1, "game"}}, {8, {"Options", 2, "game"}}};
  ASSERT_EQ(find(), 7U);
  EXPECT_EQ(identity.window_process(), 1U);

  system.open = {{7, {"Game", 3, "browser"}}, {8, {"Game", 2, "game"}}, {9, {"Mail", 4, "game"}}};
  for (int hour = 0; hour < 3; ++hour, now += 1h) EXPECT_EQ(code_of([&] { find(); }), ErrorCode::kNoTarget);
  EXPECT_EQ(identity.window_process(), std::nullopt);

  system.open[10] = {"Game 2", 5, "game"};
  EXPECT_EQ(find(), 10U);
  EXPECT_EQ(identity.window_process(), 5U);
}

TEST_F(WindowIdentity, NeverTakesAWindowThatWasOpenedBesideTheSharedOne) {
  // The times are those of a capture that streams and hears of the closing at once, and of one that rests.
  for (const Duration since_last_look : {Duration(1h), TargetIdentity::kWindowLookInterval}) {
    for (const int process : {1, 2}) {
      identity = TargetIdentity();
      identity.wait_for_closed_window();
      system.replaces_windows = false;
      system.open = {{7, {"Game", 1, "game"}}};
      ASSERT_EQ(find(), 7U);
      system.open[8] = {"Game of the bank", process, "game"};
      if (since_last_look < 1h && process != 1) find();
      now += since_last_look;
      system.open.erase(7);
      EXPECT_EQ(code_of([&] { find(); }), ErrorCode::kNoTarget) << process;
      system.open[9] = {"Game", 3, "game"};
      EXPECT_EQ(find(), 9U);
    }
  }
}

TEST_F(WindowIdentity, KnowsAWindowThatWasChosenByIdAgainByItsTitle) {
  identity.wait_for_closed_window();
  ASSERT_EQ(identity.window("7", system, now), 7U);
  system.open = {{7, {"Mail", 3, "program 1"}}, {9, {"Game", 4, "program 1"}}};
  EXPECT_EQ(identity.window("7", system, now), 9U);
}

TEST_F(WindowIdentity, DoesNotWaitForAProgramThatItCouldNotRecognise) {
  identity.wait_for_closed_window();
  system.program_runs = false;
  system.open[7].name = "";
  ASSERT_EQ(find(), 7U);
  system.open = {{9, {"Game", 3, ""}}};
  EXPECT_EQ(code_of([&] { find(); }), ErrorCode::kShareEnded);
}

TEST_F(WindowIdentity, WaitsAMomentForItsProgramToOpenAnother) {
  ASSERT_EQ(find(), 7U);
  system.open.erase(7);
  EXPECT_EQ(code_of([&] { find(); }), ErrorCode::kNoTarget);
  system.open[9] = {"Game", 1};
  EXPECT_EQ(find(), 9U);
  EXPECT_EQ(identity.description(), "window 9 (Game)");

  system.open.erase(9);
  EXPECT_EQ(code_of([&] { find(); }), ErrorCode::kNoTarget);
  now += TargetIdentity::kReplacementTimeout;
  EXPECT_EQ(code_of([&] { find(); }), ErrorCode::kShareEnded);
}

TEST(MonitorIdentity, ANumberKeepsMeaningTheMonitorThatItFirstDid) {
  const MonitorInfo left{"left", {0, 0, 100, 100}};
  const MonitorInfo right{"right", {100, 0, 200, 100}};
  const MonitorInfo remote{"remote", {0, 0, 300, 100}};
  for (const auto rule : {TargetIdentity::NewMonitors::kNothing, TargetIdentity::NewMonitors::kSameNumber}) {
    TargetIdentity identity(rule);
    const auto find = [&](const std::vector<MonitorInfo>& monitors) {
      return identity.area(monitors, {.monitor = "1"}).area;
    };
    EXPECT_EQ(find({left, right}), left.area);
    EXPECT_EQ(find({right, left}), left.area);
    EXPECT_EQ(code_of([&] { find({right}); }), ErrorCode::kNoTarget);
    EXPECT_EQ(code_of([&] { find({remote}); }) == ErrorCode::kNone,
              rule == TargetIdentity::NewMonitors::kSameNumber);
  }
}

TEST(MonitorIdentity, IsDescribedByItsNameHoweverItWasChosen) {
  const MonitorInfo monitors[] = {{"DP-1", {0, 0, 100, 100}}, {"DP-2", {0, 0, 100, 100}, 0, true}};
  for (const auto& [option, description] : {std::pair{"", "monitor DP-2"},
                                            {"1", "monitor DP-1"},
                                            {"dp-2", "monitor DP-2"},
                                            {"All", "all monitors"}}) {
    TargetIdentity identity;
    identity.area(monitors, {.monitor = option});
    EXPECT_EQ(identity.description(), description);
  }
}

TEST(MonitorIdentity, TheDefaultStaysWithTheMonitorThatWasPrimary) {
  MonitorInfo left{"left", {0, 0, 100, 100}};
  MonitorInfo right{"right", {100, 0, 200, 100}, 0, true};
  TargetIdentity identity;
  const auto find = [&](const std::vector<MonitorInfo>& monitors) {
    return identity.area(monitors, {}).area;
  };
  EXPECT_EQ(find({left, right}), right.area);
  std::swap(left.primary, right.primary);
  EXPECT_EQ(find({left, right}), right.area);
  EXPECT_EQ(code_of([&] { find({left}); }), ErrorCode::kNoTarget);
}

}  // namespace
}  // namespace framewire::test
