#include "capture/conformance.hpp"

#include <cstdlib>
#include <thread>
#include <utility>

#include "support/environment.hpp"

namespace framewire::test {
namespace {

constexpr Duration kQuietSpell = 100ms;
constexpr Duration kStep = 50ms;

// A call that would wait for ever must end on a stop, whether or not grabs come first.
void check_stop(Follower& follower) {
  const std::jthread stopper([&] {
    std::this_thread::sleep_for(20ms);
    follower.stop().request_stop();
  });
  const TimePoint give_up = Clock::now() + kTimeout;
  while (follower.source().next(kNever)) ASSERT_LT(Clock::now(), give_up) << "grabs go on after a stop";
  EXPECT_TRUE(follower.stop().stop_requested()) << "it gave up waiting before the stop";
}

std::int64_t count_pixels(ImageView picture, Pixel colour, int tolerance) {
  std::int64_t count = 0;
  for_each_point(picture.bounds(), [&](Point place) {
    const auto is_near = [&](int shift) {
      const auto level = [&](Pixel pixel) { return static_cast<int>(pixel >> shift & 0xff); };
      return std::abs(level(*picture.at(place)) - level(colour)) <= tolerance;
    };
    if (is_near(0) && is_near(8) && is_near(16)) ++count;
  });
  return count;
}

class Conformance {
 public:
  explicit Conformance(Rig& rig) : rig_(rig), traits_(rig.traits()) { repaint(); }

  void first_picture_is_whole_and_true() {
    ASSERT_TRUE(Follower(rig_.backend(), rig_.options()).reaches(picture_.view(), traits_.tolerance));
    Follower follower(rig_.backend(), rig_.options());
    ASSERT_TRUE(follower.step(kTimeout));
    EXPECT_TRUE(same_pixels(follower.picture(), picture_.view(), traits_.tolerance));
  }

  void changes_arrive_and_add_up() {
    Follower follower = caught_up();
    for (int round = 0; round < 12; ++round) {
      for (int count = random_.between(1, 4); count > 0; --count) paint(random_.rect_in(picture_.size()));
      if (random_.one_in(3)) {
        follower.step(0s);
      } else {
        ASSERT_TRUE(follower.reaches(picture_.view(), traits_.tolerance)) << "round " << round;
      }
    }
    paint({picture_.size().width - 1, picture_.size().height - 1, 1, 1});
    EXPECT_TRUE(follower.reaches(picture_.view(), traits_.tolerance));
  }

  // Rigs cannot tell when their desktop has drawn, so this cannot demand that one call is enough.
  void catching_up_and_waiting_take_turns() {
    Follower follower = caught_up();
    for (int round = 0; round < 6; ++round) {
      paint(random_.rect_in(picture_.size()));
      if (round % 3 == 2) {
        ASSERT_TRUE(follower.reaches(picture_.view(), traits_.tolerance)) << "round " << round;
        continue;
      }
      ASSERT_TRUE(wait_until([&] {
        follower.catch_up();
        return static_cast<bool>(same_pixels(follower.picture(), picture_.view(), traits_.tolerance));
      })) << "round "
          << round;
    }
  }

  void an_interruption_ends_one_wait() {
    Follower follower = caught_up();
    if (!traits_.quiet_when_still) return;
    ASSERT_TRUE(follower.settles());
    const TimePoint deadline = Clock::now() + kTimeout;
    {
      const std::jthread interrupter([&] {
        std::this_thread::sleep_for(20ms);
        follower.source().interrupt();
      });
      follower.step(kTimeout);
    }
    EXPECT_LT(Clock::now(), deadline);
    paint({5, 5, 30, 30});
    EXPECT_TRUE(follower.reaches(picture_.view(), traits_.tolerance));
  }

  void cost_follows_change() {
    if (!traits_.quiet_when_still) return;
    Follower follower = caught_up();
    ASSERT_TRUE(follower.settles()) << "grabs keep coming from a still screen";
    follower.take_damage();
    paint({20, 30, 9, 18});
    ASSERT_TRUE(follower.reaches(picture_.view(), traits_.tolerance));
    EXPECT_TRUE(!traits_.precise_damage || follower.take_damage().area() < area(picture_.size()) / 4);
  }

  void a_region_is_cropped() {
    const Rect region{7, 13, picture_.size().width / 2 | 1, picture_.size().height / 2 | 1};
    CaptureOptions options = rig_.options();
    options.region = region;
    Follower follower(rig_.backend(), options);
    ASSERT_TRUE(follower.reaches(picture_.view().crop(region), traits_.tolerance));
    for (const Rect rect : {Rect{0, 0, 20, 20}, Rect{0, 0, 5, 5}, Rect{region.right() - 3, 15, 9, 9}}) {
      paint(rect);
      ASSERT_TRUE(follower.reaches(picture_.view().crop(region), traits_.tolerance)) << rect;
    }
  }

  void a_region_outside_is_refused() {
    CaptureOptions options = rig_.options();
    options.region = translated(rect_of(picture_.size()), {1, 0});
    std::optional<SourceFailure> failure;
    try {
      failure = Follower(rig_.backend(), options).failure();
    } catch (const SourceFailure& at_open) {
      failure = at_open;
    }
    ASSERT_TRUE(failure);
    EXPECT_EQ(failure->kind(), SourceFailure::Kind::kNoTarget) << failure->what();
  }

  void a_suspended_source_resumes() {
    Follower follower = caught_up();
    if (!follower.source().suspend()) return;
    paint({3, 4, 50, 40});
    EXPECT_TRUE(follower.reaches(picture_.view(), traits_.tolerance));
  }

  void a_stop_ends_the_wait() {
    Follower follower = caught_up();
    check_stop(follower);
  }

  void resizes_are_followed() {
    Follower follower = caught_up();
    for (int round = 0; round < 3 && rig_.resize(); ++round) {
      repaint();
      ASSERT_TRUE(follower.reaches(picture_.view(), traits_.tolerance)) << "round " << round;
      paint(random_.rect_in(picture_.size()));
      ASSERT_TRUE(follower.reaches(picture_.view(), traits_.tolerance)) << "round " << round;
    }
  }

 private:
  Follower caught_up() {
    Follower follower(rig_.backend(), rig_.options());
    EXPECT_TRUE(follower.reaches(picture_.view(), traits_.tolerance));
    return follower;
  }

  void repaint() {
    picture_ = noise_image(rig_.size(), random_.bits());
    rig_.show(picture_.view(), rect_of(picture_.size()));
  }

  void paint(Rect rect) {
    copy_pixels(noise_image(rect.size(), random_.bits()).view(), picture_.view().crop(rect));
    rig_.show(picture_.view(), rect);
  }

  Rig& rig_;
  Rig::Traits traits_;
  Random random_{7};
  Image picture_;
};

}  // namespace

Follower::Follower(Backend& backend, const CaptureOptions& options)
    : backend_(backend),
      options_(options),
      source_(backend.open({options, Log(options.log), stop_.get_token()})) {}

bool Follower::step(Duration timeout) {
  try {
    if (!source_) source_ = backend_.open({options_, Log(options_.log), stop_.get_token()});
    const std::optional<Grab> grab = source_->next(Clock::now() + timeout);
    if (grab) take(*grab);
    return grab.has_value();
  } catch (const SourceFailure& failure) {
    source_.reset();
    first_ = true;
    if (failure.kind() != SourceFailure::Kind::kLost) throw;
    std::this_thread::sleep_for(10ms);
    return false;
  }
}

void Follower::catch_up() {
  source_->catch_up([this](const Grab& grab) { take(grab); });
}

void Follower::take(const Grab& grab) {
  Region damage = grab.damage & grab.pixels.bounds();
  if (std::exchange(first_, false) || copy_.size() != grab.pixels.size) {
    copy_ = Image(grab.pixels.size);
    damage = grab.pixels.bounds();
  }
  copy_pixels(grab.pixels, copy_.view(), damage);
  EXPECT_TRUE(same_pixels(grab.pixels, copy_.view())) << "a change lies outside the damage";
  if (forbidden_) {
    EXPECT_EQ(count_pixels(grab.pixels, forbidden_->value, forbidden_->tolerance), 0)
        << "it shows pixels that were not shared";
  }
  EXPECT_LT(std::chrono::abs(Clock::now() - grab.time), kTimeout) << "the time is on another clock";
  damage_ |= damage;
  cursor_ = grab.cursor;

  for (const Held& held : held_) {
    EXPECT_TRUE(same_pixels(held.buffer->pixels, held.pixels.view())) << "a buffer changed while it was held";
  }
  if (!grab.buffer) return;
  EXPECT_EQ(grab.pixels.data, grab.buffer->pixels.data);
  const Rect scribble = random_.rect_in(grab.pixels.size);
  fill_pixels(grab.buffer->pixels.crop(scribble), 0xff00ff);
  grab.buffer->stale |= scribble;
  held_.push_back({grab.buffer, copy_of(grab.pixels)});
  while (std::ssize(held_) > random_.between(1, 3)) held_.pop_front();
}

bool Follower::step_until(const std::function<bool()>& condition) {
  const TimePoint give_up = Clock::now() + kTimeout;
  while (!condition()) {
    if (Clock::now() > give_up) return false;
    step(kStep);
  }
  return true;
}

testing::AssertionResult Follower::reaches(ImageView expected, int tolerance) {
  step_until([&] { return same_pixels(picture(), expected, tolerance); });
  return same_pixels(picture(), expected, tolerance);
}

bool Follower::settles() {
  // A source that was lost gives nothing either, but is not still.
  return step_until([this] { return !step(kQuietSpell) && source_; });
}

std::optional<SourceFailure> Follower::failure() {
  try {
    step_until([] { return false; });
  } catch (const SourceFailure& failure) {
    return failure;
  }
  return std::nullopt;
}

Region Follower::take_damage() { return std::exchange(damage_, {}); }

void check_conformance(Rig& rig) {
  using Check = std::pair<const char*, void (Conformance::*)()>;
  Conformance conformance(rig);
  for (const auto& [name, check] :
       {Check{"first picture", &Conformance::first_picture_is_whole_and_true},
        Check{"changes", &Conformance::changes_arrive_and_add_up},
        Check{"catching up", &Conformance::catching_up_and_waiting_take_turns},
        Check{"interruption", &Conformance::an_interruption_ends_one_wait},
        Check{"cost", &Conformance::cost_follows_change}, Check{"region", &Conformance::a_region_is_cropped},
        Check{"region outside", &Conformance::a_region_outside_is_refused},
        Check{"suspend", &Conformance::a_suspended_source_resumes},
        Check{"stop", &Conformance::a_stop_ends_the_wait},
        Check{"resize", &Conformance::resizes_are_followed}}) {
    SCOPED_TRACE(name);
    (conformance.*check)();
    if (testing::Test::HasFailure()) return;
  }
  check_only_the_target_is_shown(rig);
}

void check_moving_source(Backend& backend, const CaptureOptions& options) {
  Follower follower(backend, options);
  for (int grabs = 0; grabs < 20; ++grabs) ASSERT_TRUE(follower.step(kTimeout));
  check_stop(follower);
}

}  // namespace framewire::test
