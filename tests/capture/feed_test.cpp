#include <gmock/gmock.h>

#include <atomic>
#include <cmath>
#include <thread>
#include <utility>

#include "capture/pacer.hpp"
#include "capture/pipeline.hpp"
#include "capture/target.hpp"
#include "image/cursor.hpp"
#include "support/canvas.hpp"
#include "support/changes.hpp"
#include "support/environment.hpp"
#include "support/random_desktop.hpp"

namespace framewire::test {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

void apply(const Frame& frame, Image& mirror) {
  if (mirror.size() != frame.size) mirror = solid_image(frame.size, 0xff00ff);
  for (const Move& move : frame.moves) move_pixels(mirror.view(), move.from, move.to);
  copy_pixels(view_of(frame), mirror.view(), Region(frame.dirty));
}

TEST(Mailbox, ReadersOfEverySpeedStayExactAndHeldFramesNeverChange) {
  for (std::uint32_t seed = 0; seed < 6; ++seed) {
    RandomDesktop desktop(seed, {320, 240});
    Random random(seed);
    Canvas canvas;
    FrameReader readers[] = {FrameReader(canvas, {.moves = true}), FrameReader(canvas),
                             FrameReader(canvas, {.moves = true})};
    Image mirrors[3];
    std::vector<std::pair<Frame, Image>> held;
    for (int step = 0; step < 50; ++step) {
      if (random.one_in(15)) desktop.resize();
      push(canvas, desktop.view());
      const Rect changed = desktop.change().bounds();
      push(canvas, desktop.view(), {&changed, 1});
      for (int i = 0; i < 3; ++i) {
        const std::optional<Frame> frame = random.one_in(1 + 3 * i) ? readers[i].next(0ms) : std::nullopt;
        if (!frame) continue;
        apply(*frame, mirrors[i]);
        ASSERT_TRUE(same_pixels(mirrors[i].view(), desktop.view())) << "seed " << seed << ", step " << step;
        if (random.one_in(8)) held.emplace_back(*frame, copy_of(desktop.view()));
      }
    }
    for (const auto& [frame, then] : held) EXPECT_TRUE(same_pixels(view_of(frame), then.view()));
  }
}

TEST(FrameReader, CountsSkippedFramesAndEndsAfterTheLast) {
  auto canvas = std::make_unique<Canvas>();
  FrameReader reader(*canvas);
  EXPECT_FALSE(reader.next(1ms));
  for (const Pixel colour : {1, 2, 2, 3}) push(*canvas, solid_image({8, 8}, colour).view());
  canvas.reset();

  EXPECT_EQ(reader.next(0ms).value().skipped, 2U);
  EXPECT_THROW(reader.next(std::chrono::milliseconds::max()), Error);
}

TEST(FrameListener, HearsTheLastFrameAndTheEnd) {
  auto canvas = std::make_unique<Canvas>();
  std::atomic<Pixel> colour = 0;
  std::atomic<bool> ended = false;
  const FrameListener listener(
      *canvas, [&](const Frame& frame) { colour = *view_of(frame).data; },
      [&](const Status& status) { ended = status.state == Status::State::kEnded; });
  for (Pixel next = 1; next <= 200; ++next) push(*canvas, solid_image({8, 8}, next).view());
  canvas.reset();
  ASSERT_TRUE(wait_until([&] { return ended.load(); }));
  EXPECT_EQ(colour, 200U);
}

TEST(Canvas, RefusesImpossiblePictures) {
  Canvas canvas;
  const Pixel pixels[4] = {};
  EXPECT_THROW(canvas.push(pixels, 8, {0, 2}), UsageError);
  EXPECT_THROW(canvas.push(pixels, 4, {2, 2}), UsageError);
  EXPECT_THROW(canvas.push(nullptr, 8, {2, 2}), UsageError);
  EXPECT_THROW(Canvas(0), UsageError);
}

// The source lends its buffers or only shows them, by turns, as the Windows ring does when it runs short.
TEST(Pipeline, ScalesAndPaintsTheCursorWithoutATrail) {
  const auto shape =
      std::make_shared<CursorShape>(CursorShape{{6, 6}, {}, std::vector<Pixel>(36, 0x80008000)});
  for (const double scale : {1.0, 0.5, 0.37, 1.5}) {
    const CaptureOptions options{.scale = scale};
    const auto hub = std::make_shared<Hub>();
    Mailbox mailbox(hub);
    Pipeline pipeline(options, *hub);
    RandomDesktop desktop(1, {200, 150});
    const Size size = output_size(desktop.view().size, options);
    BufferPool source_pool(desktop.view().size);
    Random random(2);
    Image mirror(size);
    for (int step = 0; step < 200; ++step) {
      // From some point on it is as under a compositor: everything is reported, and little changes.
      const bool composited = step >= 60;
      Grab grab{.damage = random.one_in(composited ? 8 : 2) ? desktop.change() : Region{}};
      if (composited && !random.one_in(6)) grab.damage = desktop.view().bounds();
      grab.pixels = desktop.view();
      if (!random.one_in(5)) grab.cursor = {shape, {random.between(0, 1) * 20, random.between(0, 1) * 30}};
      source_pool.add_damage(grab.damage);
      if (random.one_in(2)) {
        grab.buffer = source_pool.acquire();
        copy_pixels(desktop.view(), grab.buffer->pixels, std::exchange(grab.buffer->stale, {}));
        grab.pixels = grab.buffer->pixels;
      }
      pipeline.push(grab);

      const Delivery delivery = mailbox.take_current().value();
      copy_pixels(delivery.picture.pixels, mirror.view(), delivery.changes.all());
      Image expected(size);
      Scaler(desktop.view().size, size).scale(desktop.view(), expected.view(), rect_of(size));
      const Point at = grab.cursor.position;
      const Size from = desktop.view().size;
      paint_cursor({grab.cursor.shape, {at.x * size.width / from.width, at.y * size.height / from.height}},
                   expected.view());
      ASSERT_TRUE(same_pixels(mirror.view(), expected.view())) << "scale " << scale << ", step " << step;
    }
  }
}

// A speck that comes and goes leaves rows that match hashes from before it.
TEST(Pipeline, KeepsAScrollExactThroughSpecksPausesAndReadersWithoutMoves) {
  const auto hub = std::make_shared<Hub>();
  Mailbox mailbox(hub);
  Pipeline pipeline({}, *hub);
  const Image page = text_image({300, 900}, 1);
  Image screen = photo_image({360, 260}, 2);
  Image mirror(screen.size());
  const Rect pane{30, 20, 300, 220};
  Random random(3);
  int offset = 300;
  int moves = 0;
  for (int step = 0; step < 1500; ++step) {
    mailbox.set_moves(!random.one_in(12));
    Rect damage = pane;
    if (random.one_in(4)) {
      damage = rect_at(random.rect_in(pane.size()).origin() + pane.origin(), {1, 1});
      *screen.view().at(damage.origin()) ^= 1;
    } else {
      offset = std::clamp(offset + random.between(-9, 9), 0, 680);
      copy_pixels(page.view().crop(rect_at({0, offset}, pane.size())), screen.view().crop(pane));
    }
    pipeline.push({.pixels = screen.view(), .damage = damage});

    const Delivery delivery = mailbox.take_current().value();
    apply_changes(delivery.changes, delivery.picture.pixels, mirror.view());
    ASSERT_TRUE(same_pixels(mirror.view(), screen.view())) << "step " << step;
    moves += delivery.changes.shifts.empty() ? 0 : 1;
  }
  EXPECT_GT(moves, 800);
}

TEST(Canvas, TakesChangedRectanglesOfAnySize) {
  constexpr int kMost = std::numeric_limits<int>::max();
  Canvas canvas;
  FrameReader reader(canvas);
  Image picture = solid_image({40, 30}, 0);
  push(canvas, picture);
  for (const Rect changed : {Rect{5, 5, kMost, kMost}, Rect{-9, -9, kMost, kMost}, Rect{-99, 5, kMost, 9}}) {
    ++*picture.view().at({20, 10});
    push(canvas, picture, std::array{Rect{-kMost, -kMost, kMost, kMost}, changed, Rect{kMost, 0, kMost, 9}});
    EXPECT_TRUE(same_pixels(view_of(reader.next(0ms).value()), picture.view()));
  }
}

TEST(BufferPool, ReusesBuffersAndFreesThoseOfABurst) {
  int alive = 0;
  struct Counted : Buffer {
    explicit Counted(int& counter) : count(++counter) {}
    ~Counted() override { --count; }
    int& count;
  };
  BufferPool pool({8, 8}, [&](Size) { return std::make_unique<Counted>(alive); });
  std::vector<std::shared_ptr<Buffer>> burst(5);
  for (auto& lease : burst) lease = pool.acquire();
  burst.clear();
  EXPECT_EQ(alive, 5);
  for (int frame = 0; frame < 1000; ++frame) pool.acquire();
  EXPECT_EQ(alive, 1);
}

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
  EXPECT_THAT([&] { select_window(windows, "e"); },
              ThrowsMessage<SourceFailure>(HasSubstr("0x30 (Game ?[2J)")));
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

TEST(Hub, HoldsBackForAConsumerThatIsAwayAndThenWithholdsTheOldPicture) {
  const auto hub = std::make_shared<Hub>();
  hub->set_fps(1000);
  Mailbox mailbox(hub);
  const Image image = solid_image({8, 8}, 0);
  const auto publish = [&] { hub->publish({.pixels = image.view()}, {.dirty = image.view().bounds()}); };
  const auto holds_back = [&] { return hub->hold_back({}, Clock::now() + 20ms, {}); };
  publish();
  mailbox.set_ready_at({});
  EXPECT_FALSE(holds_back());

  for (const bool changed : {true, false}) {
    publish();
    mailbox.set_ready_at(kNever);
    EXPECT_TRUE(wait_until(holds_back));
    mailbox.set_ready_at({});
    EXPECT_FALSE(holds_back());
    EXPECT_FALSE(mailbox.has_news());
    if (changed) {
      publish();
    } else {
      hub->confirm_newest();
    }
    EXPECT_TRUE(mailbox.has_news());
  }

  // One that polls can come at any moment.
  EXPECT_TRUE(mailbox.take());
  EXPECT_FALSE(holds_back());
}

TEST(Capture, GrabsLittleMoreThanASlowReaderTakesAndNothingOld) {
  const Capture capture({.backend = "demo", .max_fps = 200});
  FrameReader reader(capture);
  constexpr int kFrames = 8;
  std::uint64_t grabbed_before = 0;
  for (int count = 0; count < 2 + kFrames; ++count) {
    if (count == 2) grabbed_before = capture.stats().frames;
    // Each wait is longer than the one before, so a picture that was grabbed in advance is out of date.
    std::this_thread::sleep_for(60ms + count * 20ms);
    const TimePoint asked = Clock::now();
    EXPECT_GT(reader.next(30s).value().time, asked - 60ms) << count;
  }
  EXPECT_LT(capture.stats().frames - grabbed_before, 6U * kFrames);
}

TEST(Capture, RestsWhileNobodyReadsAndThenGivesAWholeFrame) {
  const Capture capture({.backend = "demo", .region = Rect{0, 0, 640, 360}});
  EXPECT_EQ(capture.status().state, Status::State::kRunning);
  const auto busy_time = [&] { return capture.stats().grab_time; };
  ASSERT_TRUE(wait_until([&] {
    const auto before = busy_time();
    std::this_thread::sleep_for(300ms);
    return busy_time() == before;
  }));
  EXPECT_EQ(FrameReader(capture).next(30s).value().dirty, std::vector<Rect>({{0, 0, 640, 360}}));
}

}  // namespace
}  // namespace framewire::test
