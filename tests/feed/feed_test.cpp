#include <gmock/gmock.h>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <thread>
#include <utility>

#include "base/bytes.hpp"
#include "feed/mailbox.hpp"
#include "feed/pipeline.hpp"
#include "feed/sound_mailbox.hpp"
#include "image/cursor.hpp"
#include "support/canvas.hpp"
#include "support/changes.hpp"
#include "support/environment.hpp"
#include "support/random_desktop.hpp"

namespace framewire::test {
namespace {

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
    const auto hub = std::make_shared<Hub>();
    Mailbox mailbox(hub);
    Pipeline pipeline(CursorMode::kPainted, *hub);
    RandomDesktop desktop(1, {200, 150});
    const Size size = {static_cast<int>(desktop.view().size.width * scale),
                       static_cast<int>(desktop.view().size.height * scale)};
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
      pipeline.push(grab, size);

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
  Pipeline pipeline(CursorMode::kPainted, *hub);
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

  burst.resize(100);
  for (auto& lease : burst) lease = pool.acquire();
  const Buffer* oldest_extra = burst[BufferPool::kMaxSlots].get();
  burst[BufferPool::kMaxSlots].reset();
  burst.push_back(pool.acquire());
  EXPECT_EQ(burst.back().get(), oldest_extra);
  EXPECT_EQ(burst.back()->stale, rect_of(pool.size()));
  burst.clear();
  EXPECT_EQ(alive, BufferPool::kMaxSlots + 1) << "with no frame after the burst";
}

TEST(MovedFrom, AnImageAndAWriterAreEmpty) {
  Image image = solid_image({8, 8}, 1);
  ByteWriter writer;
  writer.u32(1);
  const Image new_image = std::move(image);
  const ByteWriter new_writer = std::move(writer);
  // NOLINTBEGIN(*-use-after-move, *.Move)
  EXPECT_EQ(image.size(), Size{});
  EXPECT_EQ(writer.u8(2).size(), 1U);
  // NOLINTEND(*-use-after-move, *.Move)
  EXPECT_EQ(new_writer.size(), 4U);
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
    EXPECT_FALSE(mailbox.has_picture());
    if (changed) {
      publish();
    } else {
      hub->confirm_newest();
    }
    EXPECT_TRUE(mailbox.has_picture());
  }

  // One that asks for the current picture again must not get it unchecked either.
  EXPECT_TRUE(mailbox.take_current());
  mailbox.set_ready_at(kNever);
  EXPECT_TRUE(wait_until(holds_back));
  EXPECT_FALSE(mailbox.take_current());
  hub->confirm_newest();
  EXPECT_TRUE(mailbox.has_picture());
  EXPECT_TRUE(mailbox.take_current());
  publish();

  // One that polls can come at any moment.
  EXPECT_TRUE(mailbox.take());
  EXPECT_FALSE(holds_back());
}

// The producer's lead is an hour, so only a stop or the consumer's take can end its wait.
TEST(Hub, TheProducerWaitsWhileASlowConsumerIsAboutToTakeTheNewest) {
  Canvas canvas(1);
  const std::shared_ptr<Hub> hub = hub_of(canvas);
  Mailbox slow(hub, {});
  push(canvas, noise_image({8, 8}, 1));
  ASSERT_TRUE(slow.take_current());
  slow.set_ready_at(Clock::now() + 5s);
  push(canvas, noise_image({8, 8}, 2));

  // A stop ends the wait, and tells that the producer was still in it.
  std::stop_source stop;
  const std::jthread stopper([&] {
    std::this_thread::sleep_for(20ms);
    stop.request_stop();
  });
  hub->hold_back(1h, Clock::now(), stop.get_token());
  EXPECT_TRUE(stop.stop_requested());

  const std::jthread consumer([&] { EXPECT_TRUE(slow.take_current()); });
  hub->hold_back(1h, Clock::now(), {});
  EXPECT_FALSE(slow.has_picture());
}

TEST(Interest, DemandIsTheGreatestNeedThatIsStated) {
  const auto hub = std::make_shared<Hub>();
  const auto demand = [&] { return std::pair(hub->demand().status, hub->demand().frames); };
  int changes = 0;
  hub->set_on_demand([&] { ++changes; });
  {
    const SoundMailbox listener(hub);
    EXPECT_EQ(demand(), std::pair(true, false));
    EXPECT_TRUE(hub->wait_for_demand({}, Clock::now()));
    EXPECT_FALSE(hub->rest_if_unneeded());
    EXPECT_TRUE(hub->rest_if_unwatched());

    Mailbox mailbox(hub);
    EXPECT_EQ(demand(), std::pair(true, true));
    EXPECT_FALSE(hub->rest_if_unwatched());
    changes = 0;
    mailbox.set_need(Need::kStatus);
    EXPECT_EQ(demand(), std::pair(true, false));
    EXPECT_GT(changes, 0);
  }
  EXPECT_EQ(demand(), std::pair(false, false));
  EXPECT_FALSE(hub->wait_for_demand({}, Clock::now()));
  EXPECT_TRUE(hub->rest_if_unneeded());
}

TEST(Interest, AProducerHoldsBackUntilItsDeadlineWhileOnlyTheStatusIsNeeded) {
  Canvas canvas(1000);
  push(canvas, noise_image({8, 8}, 1));
  const auto holds_back = [&] { return hub_of(canvas)->hold_back({}, Clock::now() + 20ms, {}); };
  EXPECT_FALSE(holds_back()) << "a producer that nobody needs rests instead";
  const Controller controller(canvas);
  EXPECT_TRUE(wait_until(holds_back));
}

TEST(Mailbox, OneThatOutlastsARestIsWokenForAWholePicture) {
  Canvas canvas;
  int wakes = 0;
  Mailbox mailbox(hub_of(canvas), {.on_ready = [&] { ++wakes; }});
  Image picture = solid_image({80, 80}, 0);
  push(canvas, picture);
  mailbox.set_need(Need::kStatus);
  ASSERT_TRUE(hub_of(canvas)->rest_if_unwatched());
  mailbox.set_need(Need::kPictures);
  EXPECT_FALSE(mailbox.has_picture());
  EXPECT_FALSE(mailbox.take_current());

  wakes = 0;
  ++*picture.view().data;
  push(canvas, picture);
  EXPECT_EQ(wakes, 1);
  EXPECT_EQ(mailbox.take().value().changes.dirty, picture.view().bounds());
}

}  // namespace
}  // namespace framewire::test
