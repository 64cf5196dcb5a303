// Actors and observers through a server. tests/bindings/python/acting_test.py tries them on real programs.
#include <future>

#include "feed/hub.hpp"
#include "framewire/actor.hpp"
#include "framewire/capture.hpp"
#include "framewire/observer.hpp"
#include "framewire/receiver.hpp"
#include "framewire/server.hpp"
#include "image/scale.hpp"
#include "support/canvas.hpp"
#include "support/images.hpp"
#include "support/messages.hpp"

namespace framewire::test {
namespace {

constexpr auto kLongTime = std::chrono::duration_cast<std::chrono::milliseconds>(kTimeout);

class RemoteActing : public testing::Test {
 protected:
  RemoteActing() {
    push(canvas, picture);
    desktop().set_status({.offered = true});
  }

  InputHub& desktop() { return hub_of(canvas)->input(); }
  ReceiverOptions plain() const { return {.address = server->info().address, .insecure = true}; }
  // Plays the desktop up to the next mark, which it leaves unreached.
  MarkInput take_until_mark() {
    std::optional<MarkInput> mark;
    EXPECT_TRUE(wait_until([&] {
      for (const Input& input : desktop().take()) {
        if (const auto* found = std::get_if<MarkInput>(&input)) mark = *found;
      }
      return mark.has_value();
    }));
    return mark.value_or(MarkInput{});
  }

  Image picture = text_image({320, 200}, 1);
  Canvas canvas;
  std::optional<Server> server{
      std::in_place, canvas,
      ServerOptions{
          .listen = "127.0.0.1:0", .web_port = {}, .insecure = true, .quality = 10, .control = true}};
};

TEST_F(RemoteActing, AnActionTellsWhatBecameOfItAndOneFailureDoesNotSpoilTheNext) {
  const Receiver receiver(plain());
  Actor actor(receiver);
  std::stop_source stop;
  const auto click = [&] {
    return std::async(std::launch::async, [&] {
      return code_of([&] { actor.click({3, 4}, MouseButton::kLeft, 1, stop.get_token()); });
    });
  };
  for (const bool refuses : {false, true, false}) {
    std::future<ErrorCode> outcome = click();
    const MarkInput mark = take_until_mark();
    EXPECT_EQ(outcome.wait_for(0s), std::future_status::timeout);
    if (refuses) desktop().count_refusal();
    desktop().reach(mark);
    EXPECT_EQ(outcome.get(), refuses ? ErrorCode::kInputRefused : ErrorCode::kNone);
  }

  std::future<ErrorCode> outcome = click();
  take_until_mark();
  stop.request_stop();
  EXPECT_EQ(outcome.get(), ErrorCode::kCancelled);

  stop = {};
  outcome = click();
  take_until_mark();
  server.reset();
  EXPECT_NE(outcome.get(), ErrorCode::kNone);
}

TEST_F(RemoteActing, ASettledPictureIsExactUnderAnyFramingAlsoAfterARestOrAResize) {
  Random random(5);
  for (int round = 0; round < 6; ++round) {
    ReceiverOptions options = plain();
    if (round % 3 != 0) options.region = random.rect_in({320, 200});
    if (round % 2 != 0) options.size = Size{random.between(1, 400), random.between(1, 300)};
    const Receiver receiver(options);
    for (int step = 0; step < 3; ++step) {
      Observer observer(receiver);
      observer.latest(kLongTime);
      for (int change = 0; change < 8; ++change)
        push(canvas, picture = photo_image({step == 2 ? 400 : 320, 200}, random.bits()));

      const ImageView part = picture.view().crop(options.region.value_or(rect_of(picture.size())));
      Image expected(options.size.value_or(part.size));
      Scaler(part.size, expected.size()).scale(part, expected.view(), rect_of(expected.size()));
      ASSERT_TRUE(same_pixels(view_of(observer.settled({0ms, kLongTime})), expected.view())) << round << step;
    }
  }
}

TEST_F(RemoteActing, ARegionBeyondTheServersScreenEndsTheFeedWithItsCause) {
  ReceiverOptions options = plain();
  options.region = Rect{300, 0, 21, 10};
  const Receiver receiver(options);
  EXPECT_TRUE(
      has(message_of([&] { Observer(receiver).latest(kLongTime); }), "does not fit inside the 320x200"));
  options.scale = 0;
  EXPECT_THROW(check_options(options), UsageError);
}

TEST_F(RemoteActing, ARelayOfARegionGivesNoControl) {
  ReceiverOptions options = plain();
  options.region = Rect{0, 0, 20, 10};
  const Receiver receiver(options);
  ServerOptions relay{.listen = "127.0.0.1:0", .web_port = {}, .insecure = true};
  EXPECT_NO_THROW(Server(receiver, relay));
  relay.control = true;
  EXPECT_TRUE(has(message_of<UsageError>([&] { Server(receiver, relay); }), "within a region"));
}

TEST(RemoteFraming, ARegionIsNotHeldAgainstTheSizeThatAServerWithoutAPictureMakesUp) {
  Canvas canvas;
  hub_of(canvas)->set_status({.state = Status::State::kPaused, .code = ErrorCode::kScreenLocked});
  const Server server(canvas, {.listen = "127.0.0.1:0", .web_port = {}, .insecure = true});
  const Receiver receiver({.address = server.info().address, .insecure = true, .region = Rect{700, 0, 9, 9}});
  ASSERT_TRUE(wait_until([&] { return receiver.status().code == ErrorCode::kScreenLocked; }));
  push(canvas, text_image({800, 20}, 1));
  hub_of(canvas)->set_status({.state = Status::State::kRunning});
  EXPECT_EQ(Observer(receiver).latest(kLongTime).size, (Size{9, 9}));
}

TEST(RemoteLooks, AViewersLooksKeepToTheCapturesRateAndTheProgramsOwnDoNot) {
  const Capture capture({.backend = "demo", .max_fps = 5});
  const Server server(capture, {.listen = "127.0.0.1:0", .web_port = {}, .insecure = true});
  const Receiver receiver({.address = server.info().address, .insecure = true});
  Observer remote(receiver);
  const TimePoint start = Clock::now();
  for (int look = 0; look < 5; ++look) remote.latest(kLongTime);
  EXPECT_GT(Clock::now() - start, 400ms);
  // At the capture's rate, these would outlast the test's time limit.
  Observer own(capture);
  for (int look = 0; look < 1000; ++look) own.latest(kLongTime);
}

TEST_F(RemoteActing, AnObserverGivesNoOldPictureDuringAPauseAndWaitsForItsEnd) {
  const Receiver receiver(plain());
  Observer observer(receiver);
  observer.latest(kLongTime);
  canvas.set_paused(true);
  push(canvas, picture = text_image(picture.size(), 2));
  EXPECT_EQ(code_of([&] { observer.latest(50ms); }), ErrorCode::kTimedOut);
  auto frame = std::async(std::launch::async, [&] { return observer.settled({0ms, kLongTime}); });
  canvas.set_paused(false);
  EXPECT_TRUE(same_pixels(view_of(frame.get()), picture.view()));
}

}  // namespace
}  // namespace framewire::test
