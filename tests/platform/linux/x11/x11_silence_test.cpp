// An X server that is stopped, or grabbed by another program.
#include <csignal>
#include <thread>

#include "capture/backend_choice.hpp"
#include "capture/capture_thread.hpp"
#include "platform/linux/x11/backend.hpp"
#include "platform/linux/x11/x11_client.hpp"
#include "support/messages.hpp"

namespace framewire::test {
namespace {

Platform x11_with_timeout(Duration answer_timeout) {
  return {.make_backends = [answer_timeout](const CaptureOptions& options) {
    Backends backends;
    backends.push_back(make_x11_backend(options, answer_timeout));
    return backends;
  }};
}

// As Capture, but it gives up on the server sooner.
class HastyCapture : public Feed {
 public:
  explicit HastyCapture(const CaptureOptions& options)
      : thread_(x11_with_timeout(kShortAnswerTimeout), options, hub_of(*this), {}) {}

 private:
  CaptureThread thread_;
};

class X11Silence : public testing::Test {
 protected:
  ~X11Silence() override { kill(server_.pid(), SIGCONT); }

  void stop_server(bool stopped) const { kill(server_.pid(), stopped ? SIGSTOP : SIGCONT); }
  void grab_server(bool grabbed) const {
    (grabbed ? xcb_grab_server : xcb_ungrab_server)(client_.get());
    client_.sync();
  }

  static bool is_silent(const Feed& capture) {
    const Status status = capture.status();
    return status.state == Status::State::kPaused && status.code == ErrorCode::kDisplaySilent;
  }

  Xvfb server_{{200, 100}};
  X11Client client_{server_.display()};
  ScopedVariable display_{"DISPLAY", server_.display()};
  // With it libXau leaves its static buffer alone. The thread sanitizer cannot know that an attempt which
  // waits for the server has finished with that buffer.
  ScopedVariable authority_{"XAUTHORITY", "/nonexistent"};
};

TEST_F(X11Silence, PausesAStillScreenUntilTheServerAnswers) {
  const HastyCapture capture({.backend = "x11", .cursor = CursorMode::kHidden});
  FrameReader reader(capture);
  ASSERT_TRUE(reader.next(30s));
  stop_server(true);
  ASSERT_TRUE(wait_until([&] { return is_silent(capture); }));
  stop_server(false);
  const Image picture = noise_image({200, 100}, 1);
  client_.show(client_.root(), picture.view(), rect_of(picture.size()));
  EXPECT_TRUE(wait_until([&] {
    const std::optional<Frame> frame = reader.next(10ms);
    return frame && same_pixels(view_of(*frame), picture.view());
  }));
  EXPECT_TRUE(wait_until([&] { return capture.status().state == Status::State::kRunning; }));
}

TEST_F(X11Silence, AGrabPausesTheShareOfAWindowButDoesNotEndIt) {
  client_.open_window({0, 0, 64, 64}, "slides");
  const HastyCapture capture({.backend = "x11", .window = "slides"});
  const FrameReader reader(capture);
  grab_server(true);
  int moves = 0;
  ASSERT_TRUE(wait_until([&] {
    client_.move_mouse({++moves % 50, 0});  // The server still sends events.
    return is_silent(capture);
  }));
  grab_server(false);
  EXPECT_TRUE(wait_until([&] { return capture.status().state == Status::State::kRunning; }));
}

TEST_F(X11Silence, NothingWaitsForItForEver) {
  stop_server(true);
  EXPECT_EQ(code_of([] { find_targets(x11_with_timeout(kShortAnswerTimeout), "x11"); }),
            ErrorCode::kDisplaySilent);
  EXPECT_TRUE(is_silent(HastyCapture({.backend = "x11"})));

  std::stop_source stop;
  const std::jthread stopper([&] {
    std::this_thread::sleep_for(20ms);
    stop.request_stop();
  });
  const auto start = [&] {
    const CaptureThread capture(x11_with_timeout(1h), {.backend = "x11"}, std::make_shared<Hub>(),
                                stop.get_token());
  };
  EXPECT_EQ(code_of(start), ErrorCode::kCancelled);

  const Xvfb another({64, 64});
  EXPECT_EQ(x11_backend_for(another.display())->monitors().size(), 1U);
}

}  // namespace
}  // namespace framewire::test
