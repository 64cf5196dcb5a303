// A receiver pulls pictures only for those who take them, however many relays lie on the way.
#include <gtest/gtest.h>

#include <list>

#include "feed/hub.hpp"
#include "framewire/receiver.hpp"
#include "framewire/server.hpp"
#include "support/canvas.hpp"
#include "support/environment.hpp"
#include "support/images.hpp"

namespace framewire::test {
namespace {

// The parameter is the number of relays.
class Unwatched : public testing::TestWithParam<int> {
 protected:
  Unwatched() {
    origin->input().set_status({.offered = true});
    show_next_picture();
    for (int hop = 0; hop <= GetParam(); ++hop) {
      const Feed& feed = receivers.empty() ? static_cast<const Feed&>(canvas) : receivers.back();
      servers.emplace_back(
          feed, ServerOptions{.listen = "127.0.0.1:0", .web_port = {}, .insecure = true, .control = true});
      receivers.emplace_back(ReceiverOptions{.address = servers.back().info().address, .insecure = true});
    }
  }

  Receiver& viewer() { return receivers.back(); }

  void show_next_picture() {
    picture = text_image({96, 64}, ++seed);
    push(canvas, picture);
  }

  bool comes_to_show_the_picture(FrameReader& reader) const {
    std::optional<Frame> frame = reader.next(30s);
    while (frame && !same_pixels(view_of(*frame), picture.view())) frame = reader.next(30s);
    return frame.has_value();
  }

  // A status takes the same connections as pictures, so whatever was sent before it has then arrived.
  void pass_a_pause_through() {
    origin->set_status({Status::State::kPaused, "test", "locked", ErrorCode::kScreenLocked});
    ASSERT_TRUE(wait_until([&] { return viewer().status().code == ErrorCode::kScreenLocked; }));
    origin->set_status({Status::State::kRunning, "test"});
    ASSERT_TRUE(wait_until([&] { return viewer().status().state == Status::State::kRunning; }));
  }

  void expect_a_rest_with_a_true_status() {
    ASSERT_TRUE(wait_until([&] { return viewer().status().state == Status::State::kRunning; }));
    ASSERT_TRUE(wait_until([&] { return !origin->demand().frames; }));
    EXPECT_TRUE(origin->demand().status) << "a capture must go on to notice a locked screen";
    pass_a_pause_through();
    const std::uint64_t frames = receivers.front().stats().frames;
    for (int count = 0; count < 5; ++count) {
      show_next_picture();
      pass_a_pause_through();
    }
    EXPECT_EQ(receivers.front().stats().frames, frames);
  }

  void expect_sound(SoundReader& reader) {
    ASSERT_TRUE(wait_until([&] { return origin->sound().has_listeners(); }));
    const std::vector<SoundSample> samples(480, {7, -7});
    canvas.push_sound(samples);
    EXPECT_EQ(reader.next(30s).value().samples, samples);
  }

  // Twice, since a second rest must begin and end as the first did.
  void expect_rests_and_exact_pictures_with(const std::function<void()>& check_during_rest) {
    for (int round = 0; round < 2; ++round) {
      ASSERT_NO_FATAL_FAILURE(expect_a_rest_with_a_true_status());
      check_during_rest();
      FrameReader reader(viewer());
      EXPECT_TRUE(comes_to_show_the_picture(reader));
      show_next_picture();
      EXPECT_TRUE(comes_to_show_the_picture(reader));
    }
  }

  Canvas canvas{CanvasOptions{.fps = 1000, .sound = true}};
  const std::shared_ptr<Hub> origin = hub_of(canvas);
  Image picture;
  std::uint32_t seed = 0;
  std::list<Server> servers;
  std::list<Receiver> receivers;
};

TEST_P(Unwatched, ASoundReaderPullsNoPictures) {
  SoundReader sound(viewer());
  expect_rests_and_exact_pictures_with([&] { expect_sound(sound); });
}

TEST_P(Unwatched, AControllerPullsNoPictures) {
  Controller controller(viewer());
  expect_rests_and_exact_pictures_with([&] {
    ASSERT_TRUE(wait_until([&] { return controller.status().offered; }));
    controller.move_pointer({static_cast<int>(seed), 1});
    const std::vector<Input> input = origin->input().take(Clock::now() + kTimeout, {});
    EXPECT_EQ(std::get<PointerInput>(input.at(0)).at, (Point{static_cast<int>(seed), 1}));
  });
}

TEST_P(Unwatched, AStillPictureComesAgainAfterARest) {
  ASSERT_TRUE(wait_until([&] { return viewer().stats().frames > 0 && !origin->demand().frames; }));
  FrameReader reader(viewer());
  EXPECT_TRUE(comes_to_show_the_picture(reader));
}

TEST_P(Unwatched, AMinimisedViewerPullsNoPicturesAndThenCatchesUp) {
  FrameReader frames(viewer());
  SoundReader sound(viewer());
  ASSERT_TRUE(comes_to_show_the_picture(frames));
  viewer().set_resting(true);
  ASSERT_NO_FATAL_FAILURE(expect_a_rest_with_a_true_status());
  expect_sound(sound);
  viewer().set_resting(false);
  EXPECT_TRUE(comes_to_show_the_picture(frames));
}

INSTANTIATE_TEST_SUITE_P(Relays, Unwatched, testing::Values(0, 1, 2));

}  // namespace
}  // namespace framewire::test
