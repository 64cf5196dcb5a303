// A receiver whose feed is served again, or taken at a lower rate.
#include <thread>

#include "feed/hub.hpp"
#include "framewire/receiver.hpp"
#include "framewire/server.hpp"
#include "support/canvas.hpp"
#include "support/environment.hpp"
#include "support/images.hpp"

namespace framewire::test {
namespace {

class Relay : public testing::Test {
 protected:
  static constexpr Size kStage{96, 64};

  static ServerOptions open_on_loopback() {
    return {.listen = "127.0.0.1:0", .web_port = {}, .insecure = true};
  }
  static std::optional<Frame> await(FrameReader& reader, const Image& picture) {
    std::optional<Frame> frame = reader.next(30s);
    while (frame && !same_pixels(view_of(*frame), picture.view())) frame = reader.next(30s);
    return frame;
  }

  Relay() { push(canvas, text_image(kStage, 0)); }

  Canvas canvas{CanvasOptions{.fps = 144, .sound = true}};
  Server origin{canvas, open_on_loopback()};
};

TEST_F(Relay, PassesOnPicturesSoundRateTimesAndPauses) {
  const Receiver middle({.address = origin.info().address, .insecure = true, .rests_unwatched = true});
  const Server relay(middle, open_on_loopback());
  const Receiver end({.address = relay.info().address, .insecure = true});
  FrameReader frames(end);
  ASSERT_TRUE(await(frames, text_image(kStage, 0)));
  EXPECT_TRUE(wait_until([&] { return end.fps() == 144 && end.sound_status().offered; }));

  const TimePoint before = Clock::now();
  push(canvas, text_image(kStage, 1));
  const TimePoint time = await(frames, text_image(kStage, 1)).value().time;
  EXPECT_TRUE(time > before - 1ms && time < Clock::now());

  SoundReader sound(end);
  ASSERT_TRUE(wait_until([&] { return hub_of(canvas)->sound().has_listeners(); }));
  const std::vector<SoundSample> samples(480, {7, -7});
  canvas.push_sound(samples);
  EXPECT_EQ(sound.next(30s).value().samples, samples);

  hub_of(canvas)->set_status({Status::State::kPaused, "test", "locked", ErrorCode::kScreenLocked});
  EXPECT_TRUE(wait_until([&] { return end.status().code == ErrorCode::kScreenLocked; }));
  hub_of(canvas)->set_status({Status::State::kRunning, "test"});
  EXPECT_TRUE(wait_until([&] { return end.status().state == Status::State::kRunning; }));
}

TEST_F(Relay, ALimitedReceiverIsSentNoMoreThanItsRateAndEndsExact) {
  const Receiver receiver({.address = origin.info().address, .insecure = true, .max_fps = 20});
  FrameReader frames(receiver);
  ASSERT_TRUE(wait_until([&] { return receiver.fps() == 20 && frames.next(0ms); }));
  const TimePoint start = Clock::now();
  for (std::uint32_t seed = 1; seed <= 100; ++seed) {
    push(canvas, text_image(kStage, seed));
    std::this_thread::sleep_for(5ms);
  }
  ASSERT_TRUE(await(frames, text_image(kStage, 100)));
  EXPECT_LE(static_cast<double>(origin.stats().frames_sent), 20 * to_seconds(Clock::now() - start) + 10);
}

TEST_F(Relay, AnUnwatchedReceiverRestsAndWakesWithTheCurrentPicture) {
  const Receiver receiver({.address = origin.info().address, .insecure = true, .rests_unwatched = true});
  for (std::uint32_t seed = 1; seed <= 3; ++seed) {
    std::uint32_t turn = 0;
    ASSERT_TRUE(wait_until([&] {
      const std::uint64_t sent = origin.stats().frames_sent;
      push(canvas, text_image(kStage, ++turn + 100));
      std::this_thread::sleep_for(50ms);
      return sent > 0 && origin.stats().frames_sent == sent;
    }));
    push(canvas, text_image(kStage, seed));
    FrameReader frames(receiver);
    EXPECT_TRUE(await(frames, text_image(kStage, seed)));
  }
}

}  // namespace
}  // namespace framewire::test
