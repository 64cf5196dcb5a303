// A receiver whose feed is served again, or taken at a lower rate.
#include <list>
#include <thread>

#include "feed/hub.hpp"
#include "framewire/receiver.hpp"
#include "framewire/server.hpp"
#include "rfb/extension_messages.hpp"
#include "support/canvas.hpp"
#include "support/environment.hpp"
#include "support/images.hpp"
#include "support/messages.hpp"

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
  const Receiver middle({.address = origin.info().address, .insecure = true});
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

TEST_F(Relay, ARingOfAnyLengthPausesQuietlyUntilItIsOpened) {
  for (const std::size_t length : {1, 2, 4}) {
    SCOPED_TRACE(length);
    ServerOptions options = open_on_loopback();
    options.control = true;
    std::optional<Server> head(std::in_place, canvas, options);
    ServerOptions at_head = options;
    at_head.listen = head->info().address;
    std::list<Receiver> relays;
    std::list<Server> servers;
    for (std::size_t count = 0; count < length; ++count) {
      const std::string address = servers.empty() ? at_head.listen : servers.back().info().address;
      relays.emplace_back(ReceiverOptions{.address = address, .insecure = true});
      servers.emplace_back(relays.back(), options);
    }
    const Receiver end({.address = servers.back().info().address, .insecure = true});
    FrameReader frames(end);
    ASSERT_TRUE(await(frames, text_image(kStage, 0)));

    head.emplace(relays.back(), at_head);
    for (const Receiver& relay : relays) {
      EXPECT_TRUE(wait_until([&] { return has(relay.status().reason, "ring,"); })) << relay.status().reason;
      EXPECT_TRUE(wait_until([&] { return !relay.sound_status().offered; }));
    }
    EXPECT_EQ(end.status().state, Status::State::kPaused);
    // Only heartbeats of 7 bytes are left, and the wait is for one of them.
    EXPECT_TRUE(wait_until([&] {
      const std::uint64_t before = head->stats().bytes_sent;
      wait_until([&] { return head->stats().bytes_sent > before; });
      return head->stats().bytes_sent - before == rfb::kExtensionHeaderBytes;
    }));

    head.emplace(canvas, at_head);
    push(canvas, text_image(kStage, 1));
    EXPECT_TRUE(await(frames, text_image(kStage, 1)));
    EXPECT_TRUE(wait_until(
        [&] { return end.status().state == Status::State::kRunning && end.sound_status().offered; }));
    push(canvas, text_image(kStage, 0));
  }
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

}  // namespace
}  // namespace framewire::test
