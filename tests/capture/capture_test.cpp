#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <thread>

#include "base/unicode.hpp"
#include "capture/pacer.hpp"
#include "capture/source.hpp"
#include "capture/target_identity.hpp"
#include "feed/hub.hpp"
#include "feed/mailbox.hpp"
#include "support/environment.hpp"
#include "support/images.hpp"

namespace framewire::test {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

// When the frames of a source that ticks at `source_hz`, give or take `jitter`, are taken over ten seconds.
std::vector<Duration> pace(double source_hz, double cap_fps, Duration jitter, std::vector<Duration>& delays) {
  Pacer pacer;
  pacer.set_fps(cap_fps);
  Random random(1);
  const TimePoint start = TimePoint{} + 1h;
  std::vector<Duration> taken;
  for (int tick = 0; tick < 10 * source_hz; ++tick) {
    const TimePoint drawn = start + from_seconds(tick / source_hz) + jitter * random.between(0, 100) / 100;
    if (!taken.empty() && start + taken.back() >= drawn) continue;
    const TimePoint now = std::max(drawn, pacer.next_allowed());
    pacer.count_frame(now);
    taken.push_back(now - start);
    delays.push_back(now - drawn);
  }
  return taken;
}

TEST(Pacer, NeverDelaysASourceAtTheCap) {
  std::vector<Duration> delays;
  EXPECT_EQ(pace(144, 144, 5ms, delays).size(), 1440U);
  EXPECT_EQ(*std::ranges::max_element(delays), 0ms);
}

TEST(Pacer, PicksEvenlyFromAFasterSource) {
  std::vector<Duration> delays;
  const std::vector<Duration> taken = pace(144, 60, 1ms, delays);
  EXPECT_NEAR(taken.size(), 600, 10);
  for (std::size_t i = 4; i < taken.size(); ++i) EXPECT_NEAR(to_ms(taken[i] - taken[i - 1]), 16.6, 0.2);
}

TEST(Target, ChoosesMonitorsAndRegions) {
  const MonitorInfo monitors[] = {{"Left", {-1280, 200, 1280, 720}, 60},
                                  {"DP-1", {0, 0, 1920, 1080}, 144, true}};
  EXPECT_EQ(select_area(monitors, {}).refresh_hz, 144);
  EXPECT_EQ(select_area(monitors, {.monitor = "left"}).area, monitors[0].area);
  EXPECT_EQ(select_area(monitors, {.monitor = "all"}).area, (Rect{-1280, 0, 3200, 1080}));
  EXPECT_EQ(select_area(monitors, {.monitor = "1", .region = Rect{10, 20, 30, 40}}).area,
            (Rect{-1270, 220, 30, 40}));
  EXPECT_THAT([&] { select_area(monitors, {.monitor = "3"}); },
              ThrowsMessage<SourceFailure>(HasSubstr("1 (Left), 2 (DP-1), or all")));
  EXPECT_THROW(select_area(monitors, {.region = Rect{1900, 0, 30, 40}}), SourceFailure);
  EXPECT_THROW(select_area(monitors, {.monitor = "all", .region = Rect{0, 0, 30, 40}}), SourceFailure);
}

TEST(Target, ChoosesWindowsByIdThenWholeTitleThenPart) {
  const WindowInfo windows[] = {{0x10, "Notes"}, {0x20, "notes.txt - Editor"}, {0x30, "Game \x1b[2J"}};
  EXPECT_EQ(select_window(windows, "0x20").id, 0x20U);
  EXPECT_EQ(select_window(windows, "48").id, 0x30U);
  EXPECT_EQ(select_window(windows, "notes").id, 0x10U);
  EXPECT_EQ(select_window(windows, "editor").id, 0x20U);
  EXPECT_THAT([&] { select_window(windows, "e"); }, ThrowsMessage<SourceFailure>(HasSubstr("48 (Game [2J)")));
}

TEST(Target, FindsTitlesAsPeopleTypeThem) {
  const WindowInfo windows[] = {{1, "Отчёт — Editor"},  {2, "a\tb"}, {3, "\u2068Straße\u2069 \u200echat"},
                                {4, "ΟΔΟΣ cafe\u0301"}, {5, "Mail"}, {6, "mail"}};
  for (const auto& [typed, id] : std::vector<std::pair<std::string, std::uint64_t>>{
           {"ОТЧЁТ", 1}, {"отчёт - editor", 1}, {"A B", 2}, {"STRASSE Chat", 3}, {"οδος caf\u00e9", 4}}) {
    EXPECT_EQ(select_window(windows, typed).id, id) << typed;
  }
  for (const WindowInfo& window : windows) {
    EXPECT_EQ(select_window(windows, window.title).id, window.id) << "as the JSON has it";
    EXPECT_EQ(select_window(windows, plain_line(window.title)).id, window.id) << "as the list has it";
  }
  EXPECT_EQ(plain_line(windows[2].title), "Straße chat");
  EXPECT_THROW(select_window(std::span(windows, 1), "\u200e"), SourceFailure);
  EXPECT_THROW(select_window(std::span(windows, 1), "\xff"), SourceFailure);
}

TEST(Capture, RefusesWrongOptions) {
  for (const CaptureOptions& options : std::vector<CaptureOptions>{{.backend = "nonsense"},
                                                                   {.backend = "demo", .monitor = "7"},
                                                                   {.backend = "demo", .scale = 100},
                                                                   {.monitor = "1", .window = "x"},
                                                                   {.region = Rect{-1, 0, 5, 5}},
                                                                   {.region = Rect{0, 0, 0, 5}},
                                                                   {.scale = NAN},
                                                                   {.size = Size{16384, 16384}},
                                                                   {.max_fps = 1001}}) {
    EXPECT_THROW(Capture{options}, UsageError);
  }
}

TEST(Capture, GrabsLittleMoreThanASlowReaderTakes) {
  const Capture capture({.backend = "demo", .max_fps = 200});
  FrameReader reader(capture);
  constexpr int kFramesToLearn = 3;
  constexpr int kFrames = 8;
  std::uint64_t grabbed_before = 0;
  for (int count = 0; count < kFramesToLearn + kFrames; ++count) {
    if (count == kFramesToLearn) grabbed_before = capture.stats().frames;
    ASSERT_TRUE(reader.next(30s));
    // The reader's work on the frame takes ever longer, so the capture cannot foresee its end.
    std::this_thread::sleep_for(40ms + count * 20ms);
  }
  EXPECT_LT(capture.stats().frames - grabbed_before, 6U * kFrames);
}

TEST(Capture, GrabsAnewForAConsumerThatComesBack) {
  // At this rate, the demo has a new picture by the time that the capture takes its own for old.
  const Capture capture({.backend = "demo", .max_fps = 30});
  Mailbox mailbox(hub_of(capture));
  ASSERT_TRUE(mailbox.take(Clock::now() + kTimeout));
  for (int round = 0; round < 8; ++round) {
    std::uint64_t grabbed_while_away = 0;
    // The current picture is withheld once the capture has slept through a frame.
    ASSERT_TRUE(wait_until([&] {
      grabbed_while_away = capture.stats().frames;
      const bool is_withheld = !mailbox.take_current();
      mailbox.set_ready_at(kNever);
      return is_withheld;
    }));
    mailbox.set_ready_at({});
    ASSERT_TRUE(mailbox.take(Clock::now() + kTimeout));
    EXPECT_GT(capture.stats().frames, grabbed_while_away) << "an old picture was taken in round " << round;
  }
}

TEST(Capture, RestsWhileNobodyReadsAndThenGivesAWholeFrame) {
  const Capture capture({.backend = "demo", .region = Rect{0, 0, 640, 360}});
  EXPECT_EQ(capture.status().state, Status::State::kRunning);
  // A capture drops its newest picture when it begins to rest.
  ASSERT_TRUE(wait_until([&] { return !hub_of(capture)->is_running_with_picture(); }));
  EXPECT_EQ(FrameReader(capture).next(30s).value().dirty, std::vector<Rect>({{0, 0, 640, 360}}));
}

}  // namespace
}  // namespace framewire::test
