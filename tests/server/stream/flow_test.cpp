// Flow control and refinement, on a simulated clock.
#include <cmath>
#include <deque>

#include "framewire/server.hpp"
#include "server/picture_sender.hpp"
#include "support/images.hpp"

namespace framewire::test {
namespace {

constexpr TimePoint kStart = TimePoint{} + 1h;

struct Outcome {
  int step = 0;
  double fps = 0;
  Duration worst_delay{};
  double mbit = 0;
};

struct Conditions {
  double mbit = 940;
  Duration delay{};
  Duration delay_from{};  // there is next to none before that
  Duration frame = 6944us;
  double finest_bytes = 330e3;
};

// Takes as many bytes as a game does at the job's quality, and remembers the job.
class FakeEncoder final : public PictureEncoder {
 public:
  explicit FakeEncoder(double finest_bytes) : finest_bytes_(finest_bytes) {}

  Region encode(const Job& job, ByteWriter& out) override {
    last = job;
    const double share = std::pow(std::max(job.step, 8) / 8.0, -0.63);
    out.extend(static_cast<std::size_t>(finest_bytes_ * share));
    return job.step == 0 ? Region() : job.dirty;
  }

  Job last;

 private:
  double finest_bytes_;
};

constexpr Rect kPicture{0, 0, 640, 480};

Delivery delivery_of(const Region& dirty, Duration interval = 7ms) {
  return {.picture = {.interval = interval}, .changes = {.dirty = dirty}};
}

// Sends a game through a link for six seconds, and reports on the last two.
Outcome play(Conditions conditions) {
  PictureSender sender(ServerOptions::kAutoQuality);
  sender.start_over(kPicture.size());
  Link& link = sender.link();
  FakeEncoder encoder(conditions.finest_bytes);
  ByteWriter update;
  std::deque<TimePoint> acks;
  TimePoint wire_free = kStart;
  std::int64_t last_frame = -1;
  Outcome outcome;
  for (TimePoint now = kStart; now < kStart + 6s; now += 100us) {
    for (; !acks.empty() && acks.front() <= now; acks.pop_front()) link.count_ack(now);
    const std::int64_t frame = (now - kStart) / conditions.frame;
    if (frame == last_frame || now < link.ready_at(now)) continue;
    last_frame = frame;

    const Duration delay = now < kStart + conditions.delay_from ? 100us : conditions.delay;
    wire_free = std::max(wire_free, now);
    if (link.wants_probe(now)) {
      link.count_probe(now);
      acks.push_back(wire_free + delay);
    }
    update.clear();
    sender.write(delivery_of(kPicture, conditions.frame), kPicture, encoder, update, now);
    link.count_update(update.size(), now);
    const auto bytes = static_cast<double>(update.size());
    wire_free += from_seconds(bytes * 8e-6 / conditions.mbit);
    acks.push_back(wire_free + delay);
    if (now < kStart + 4s) continue;
    outcome = {encoder.last.step, outcome.fps + 0.5, std::max(outcome.worst_delay, wire_free - now),
               outcome.mbit + bytes * 4e-6};
  }
  return outcome;
}

Outcome play(double mbit, Duration delay) { return play({.mbit = mbit, .delay = delay}); }

TEST(Quality, TakesANeighbouringStepOnlyIfItIsAutomatic) {
  const Quality automatic(ServerOptions::kAutoQuality);
  EXPECT_TRUE(automatic.accepts(8) && automatic.accepts(10));
  EXPECT_FALSE(automatic.accepts(0) || automatic.accepts(12));
  EXPECT_TRUE(Quality(100).accepts(8));
  EXPECT_FALSE(Quality(100).accepts(10));
}

TEST(Flow, AGigabitCarriesTheBestQualityAtTheFullRate) {
  for (const Duration delay : {Duration(200us), Duration(8ms)}) {
    const Outcome outcome = play(940, delay);
    EXPECT_EQ(outcome.step, 8);
    EXPECT_GT(outcome.fps, 143);
  }
}

TEST(Flow, QualityGivesWayFirstThenTheRateAndNeverAQueueForms) {
  const Outcome fast = play(300, 500us);
  EXPECT_GT(fast.step, 8);
  EXPECT_GT(fast.fps, 140);
  EXPECT_LT(fast.worst_delay, 10ms);

  const Outcome slow = play(100, 500us);
  EXPECT_EQ(slow.step, 32);
  EXPECT_GT(slow.fps, 80);
  EXPECT_LT(slow.worst_delay, 15ms);

  const Outcome crawling = play(20, 500us);
  EXPECT_EQ(crawling.step, 96);
  EXPECT_LT(crawling.worst_delay, 32ms);
}

TEST(Flow, DelayAloneCostsNeitherQualityNorFramesWheneverItBegins) {
  for (const Duration delay : {Duration(30ms), Duration(100ms)}) {
    for (const Duration from : {Duration(0s), Duration(1s)}) {
      const Outcome outcome = play({.delay = delay, .delay_from = from});
      EXPECT_EQ(outcome.step, 8);
      EXPECT_GT(outcome.fps, 143);
      EXPECT_LT(outcome.worst_delay, 5ms);
    }
  }
}

TEST(Flow, NoQueueFormsOnALinkThatIsBothLongAndFull) {
  for (const double mbit : {20.0, 50.0, 100.0, 300.0}) {
    const Conditions video{.mbit = mbit, .frame = 16667us, .finest_bytes = 120e3};
    const Outcome near = play({mbit, 500us, {}, video.frame, video.finest_bytes});
    const Outcome far = play({mbit, 30ms, 1s, video.frame, video.finest_bytes});
    EXPECT_NEAR(far.mbit, near.mbit, near.mbit / 20) << mbit;
    EXPECT_GT(far.fps, 59) << mbit;
    EXPECT_LT(far.worst_delay, 20ms) << mbit;
  }
}

TEST(Flow, SmallUpdatesQueueNoMoreThanTwoDeepOnACrawlingLink) {
  // Each takes 40 ms, and is too small to tell the link's rate.
  EXPECT_LT(play({.mbit = 2, .delay = 30ms, .finest_bytes = 10e3}).worst_delay, 81ms);
}

TEST(Flow, SmallUpdatesShowThatALinkHasRecovered) {
  Link link;
  TimePoint now = kStart;
  const auto send = [&](std::size_t bytes, Duration round_trip) {
    for (int count = 0; count < 8; ++count) {
      link.count_update(bytes, now);
      link.count_ack(now += round_trip);
    }
  };
  send(50'000, 100ms);
  EXPECT_NEAR(link.bytes_per_second(), 500e3, 1);
  send(8'000, 1ms);
  EXPECT_GT(link.bytes_per_second(), 7e6);
}

TEST(Flow, AcksThatArriveInBunchesGiveTheTrueRate) {
  Link link;
  for (TimePoint now = kStart; now < kStart + 1s;) {
    link.count_update(100'000, now);
    link.count_update(100'000, now);
    link.count_ack(now += 20ms);
    link.count_ack(now += 10us);
    EXPECT_LT(link.bytes_per_second(), 16e6);
  }
}

TEST(Flow, FixedQualitiesSpanTheCodecAndIgnoreTheLink) {
  Quality best(100);
  best.adapt(1'000'000, 7ms, 1000);
  EXPECT_EQ(best.step(), 8);
  EXPECT_EQ(Quality(1).step(), 128);
  EXPECT_EQ(Quality(ServerOptions::kExactQuality).step(), 0);
}

class PictureSenderTest : public testing::Test {
 protected:
  PictureSenderTest() { sender.start_over(kPicture.size()); }

  bool write(const Region& dirty, Rect area = kPicture) {
    encoder.last = {};
    return sender.write(delivery_of(dirty), area, encoder, out, now);
  }

  TimePoint due(Rect area = kPicture) const {
    return sender.owes_changes(area) ? sender.link().ready_at(now) : sender.refinement_due(area, now);
  }

  // Writes whenever that is due, until nothing is. Returns what was refined.
  Region settle() {
    Region refined;
    for (int updates = 0; due() != kNever && updates < 100; ++updates) {
      now = std::max(now, due());
      EXPECT_FALSE(write({})) << "refinement is no change";
      refined |= encoder.last.refine;
    }
    return refined;
  }

  PictureSender sender{ServerOptions::kAutoQuality};
  FakeEncoder encoder{100};
  ByteWriter out;
  TimePoint now = kStart;
};

TEST_F(PictureSenderTest, ANewViewerGetsAllThenRefinementAndThenNothing) {
  EXPECT_LE(due(), now);
  EXPECT_TRUE(write({}));
  EXPECT_EQ(encoder.last.dirty, kPicture);
  EXPECT_GT(due(), now) << "what has just changed may change again";
  EXPECT_EQ(settle(), kPicture);

  out.clear();
  EXPECT_FALSE(write({}));
  EXPECT_TRUE(out.empty());
}

TEST_F(PictureSenderTest, ChangesOutsideTheAreaWaitUntilTheyAreAskedFor) {
  constexpr Rect kLeft{0, 0, 320, 480};
  constexpr Rect kChange{400, 10, 20, 20};
  write({});
  settle();
  EXPECT_FALSE(write(kChange, kLeft));
  EXPECT_EQ(due(kLeft), kNever);
  EXPECT_TRUE(write({}));
  EXPECT_EQ(encoder.last.dirty, kChange);
}

TEST_F(PictureSenderTest, AViewerThatSendsNoAcksGetsNoMoreUntilOneComes) {
  for (int updates = 0; sender.link().ready_at(now) != kNever; ++updates) {
    ASSERT_LT(updates, 2);
    write(kPicture);
    sender.link().count_update(100'000, now);
  }
  now += 1ms;
  sender.link().count_ack(now);
  EXPECT_NE(sender.link().ready_at(now), kNever);
}

class BacklogTest : public testing::Test {
 protected:
  static constexpr Rect kScreen{0, 0, 640, 480};

  BacklogTest() {
    backlog.reset(kScreen.size());
    backlog.plan({}, kScreen, 0, now);
  }

  Backlog backlog;
  TimePoint now = kStart;
};

TEST_F(BacklogTest, AStillAreaIsRefinedBesideOneThatKeepsChanging) {
  constexpr Rect kStill{0, 0, 300, 300};
  constexpr Rect kVideo{320, 0, 300, 300};
  backlog.add_lossy(kStill, now);
  Region refined;
  for (; now < kStart + 300ms; now += 7ms) {
    refined |= backlog.plan({.dirty = kVideo}, kScreen, 20'000, now).refine;
    backlog.add_lossy(kVideo, now);
  }
  EXPECT_TRUE(refined == kStill);
}

TEST_F(BacklogTest, MarksTravelWithTheirPixelsAndThenAllIsQuiet) {
  backlog.add_lossy(Rect{100, 100, 50, 50}, now);
  backlog.plan({.shifts = {{Rect{0, 0, 640, 450}, {0, -30}}}}, kScreen, 0, now);
  Region refined;
  for (int wakes = 0; backlog.refinement_due(kScreen) != kNever; ++wakes) {
    ASSERT_LT(wakes, 5);
    now = std::max(now, backlog.refinement_due(kScreen));
    refined |= backlog.plan({}, kScreen, 100'000, now).refine;
  }
  EXPECT_TRUE(refined == Rect({100, 70, 50, 50}));
}

TEST_F(BacklogTest, NothingIsCopiedFromWhatTheViewerLacks) {
  backlog.add_missing(Rect{0, 100, 640, 10});
  const Job job = backlog.plan({.shifts = {{Rect{0, 0, 640, 450}, {0, -30}}}}, kScreen, 0, now);
  EXPECT_TRUE(job.dirty.covers({0, 70, 640, 10}));
  EXPECT_TRUE(job.dirty.covers({0, 100, 640, 10}));
  EXPECT_FALSE(job.moves.empty());
}

}  // namespace
}  // namespace framewire::test
