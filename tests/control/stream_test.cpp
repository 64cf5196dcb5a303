// Input on its way from a Controller, through a Receiver and a Server, to the feed.
#include <fmt/format.h>

#include <boost/algorithm/string/erase.hpp>

#include "feed/hub.hpp"
#include "framewire/receiver.hpp"
#include "framewire/server.hpp"
#include "net/tcp.hpp"
#include "receiver/dialer.hpp"
#include "receiver/login.hpp"
#include "rfb/client_messages.hpp"
#include "server/viewer_input.hpp"
#include "support/canvas.hpp"
#include "support/images.hpp"
#include "support/messages.hpp"

namespace framewire::test {
namespace {

std::string words_for(const KeyInput& input) {
  return fmt::format("{}{:x}/{:x} ", input.down ? '+' : '-', input.key.scan_code, input.key.keysym);
}
std::string words_for(const PointerInput& /*input*/) { return ""; }
std::string words_for(const ButtonInput& input) {
  return fmt::format("{}b{}@{},{} ", input.down ? '+' : '-', static_cast<int>(input.button), input.at.x,
                     input.at.y);
}
std::string words_for(const WheelInput& input) {
  return fmt::format("w{},{} ", input.notches.x, input.notches.y);
}
std::string words_for(const ClipboardInput& input) { return input.text + ' '; }
std::string words_for(const RepeatStopInput& input) { return fmt::format("stop{:x} ", input.key.scan_code); }
std::string words_for(const MotionInput& input) {
  return input.distance == Point{} ? "" : fmt::format("by{},{} ", input.distance.x, input.distance.y);
}
std::string words_for(const MonitorInput& input) { return fmt::format("monitor{} ", input.index); }
std::string words_for(const MarkInput& /*input*/) { return "mark "; }

class ControlStream : public testing::Test {
 protected:
  ControlStream() {
    push(canvas, text_image({64, 64}, 1));
    desktop().set_status({.offered = true, .clipboard = true});
    server.emplace(canvas, ServerOptions{.listen = "127.0.0.1:0",
                                         .web_port = {},
                                         .log = log.sink(),
                                         .control = true,
                                         .keep_password = true});
  }

  InputHub& desktop() { return hub_of(canvas)->input(); }
  ReceiverOptions with(const std::string& password) const {
    return {.address = server->info().address, .fingerprint = server->info().fingerprint, .password = [=] {
              return password;
            }};
  }
  static bool is_ready(const Receiver& receiver, const Controller& controller) {
    return wait_until(
        [&] { return controller.status().clipboard && receiver.status().state == Status::State::kRunning; });
  }
  // All that has come since the last call, once it ends as given.
  std::string input_up_to(std::string_view end) {
    std::string words;
    wait_until([&] {
      for (const Input& input : desktop().take())
        words += std::visit([](const auto& each) { return words_for(each); }, input);
      return words.ends_with(end);
    });
    return words;
  }
  // A viewer that only says what the test tells it to.
  std::unique_ptr<net::Connection> press_control(const std::string& password) const {
    auto connection = Dialer(with(password)).dial({});
    ByteWriter out;
    rfb::write(rfb::KeyEvent{{0x1d}, true}, out);
    connection->write(out.span());
    return connection;
  }

  TempFolder home;
  ScopedVariable linux_folder{"XDG_CONFIG_HOME", home.path().string()};
  ScopedVariable windows_folder{"APPDATA", home.path().string()};
  LogBook log;
  Canvas canvas;
  std::optional<Server> server;
};

TEST_F(ControlStream, EverythingArrivesInOrderAndCopiedTextComesBack) {
  const Receiver receiver(with(server->info().control_password));
  Controller controller(receiver);
  ASSERT_TRUE(is_ready(receiver, controller));
  controller.set_clipboard("窓");
  EXPECT_EQ(input_up_to("窓 "), "窓 ");
  controller.set_key({0x9d}, true);
  controller.set_key({.keysym = 0x20ac}, true);
  controller.move_pointer({7, 9});
  controller.set_button(MouseButton::kForward, true);
  controller.scroll({-1, 2});
  controller.release_all();
  EXPECT_EQ(input_up_to("-9d/0 "), "+9d/0 +0/20ac +b4@7,9 w0,1 w0,1 w-1,0 -b4@7,9 -0/20ac -9d/0 ");
  EXPECT_TRUE(log.comes_to_say("takes control"));

  desktop().publish_clipboard("a\nб");
  EXPECT_TRUE(wait_until([&] { return controller.take_clipboard() == "a\nб"; }));
}

TEST_F(ControlStream, TheRelativeMouseAndTheChoiceOfAMonitorArrive) {
  const DesktopInfo offered{true, {"left", "DP-2 窓"}, 1};
  desktop().set_desktop(offered);
  const Receiver receiver(with(server->info().control_password));
  Controller controller(receiver);
  ASSERT_TRUE(is_ready(receiver, controller));
  EXPECT_TRUE(wait_until([&] { return controller.desktop() == offered; }));
  controller.move_pointer_by({-7, 300});
  controller.pick_monitor(0);
  EXPECT_EQ(input_up_to("monitor0 "), "by-7,300 monitor0 ");
}

TEST_F(ControlStream, ATextBeyondAnyBacklogIsHeldBackAndArrivesWhole) {
  const Receiver receiver(with(server->info().control_password));
  Controller controller(receiver);
  ASSERT_TRUE(is_ready(receiver, controller));
  std::string expected;
  for (std::uint32_t index = 0; index < ViewerInput::kLongestBacklog; ++index) {
    for (const bool down : {true, false}) {
      const KeyInput input{{.keysym = 0x01004e00 + index % 9000}, down};
      controller.set_key(input.key, down);
      expected += words_for(input);
    }
  }
  controller.pick_monitor(9);
  std::string words = input_up_to("monitor9 ");
  // A busy machine can leave a key down for long enough that its repeat is stopped.
  boost::erase_all(words, "stop0 ");
  EXPECT_TRUE(words == expected + "monitor9 ");
}

TEST_F(ControlStream, SendingAViewerAwayDropsItsBacklog) {
  const auto viewer = press_control(server->info().control_password);
  ASSERT_EQ(input_up_to("+1d/0 "), "+1d/0 ");
  std::atomic<bool> has_backlog = false;
  desktop().set_on_input([&] { has_backlog = true; });
  ByteWriter out;
  for (int count = 0; count < 1000; ++count) rfb::write(rfb::KeyEvent{{0x1e}, count % 2 == 0}, out);
  viewer->write(out.span());
  ASSERT_TRUE(wait_until([&] { return has_backlog.load(); }));
  desktop().set_on_input({});
  server->kick(server->access_list().viewers.at(0).id);
  ASSERT_TRUE(log.comes_to_say("leaves control"));
  EXPECT_FALSE(has(input_up_to("-1d/0 "), "+"));
}

TEST_F(ControlStream, ThroughARelayTheFirstClickCountsOnceTheSourceIsBack) {
  const Receiver upstream(with(server->info().control_password));
  ViewerInput viewer{hub_of(upstream), [] {}, {}};
  const auto learns_of_control = [&](bool is_offered) {
    desktop().set_status({.offered = is_offered});
    const bool has_learnt = wait_until([&] {
      return viewer.is_offered() == is_offered && upstream.status().state == Status::State::kRunning;
    });
    ByteWriter out;
    viewer.write_news(out);
    return has_learnt;
  };
  for (int round = 0; round < 2; ++round) {
    ASSERT_TRUE(learns_of_control(true));
    viewer.handle(rfb::PointerEvent{{3, 4}, rfb::kLeftButton});
    EXPECT_EQ(input_up_to("+b0@3,4 "), "+b0@3,4 ");
    ASSERT_TRUE(learns_of_control(false));
  }
}

TEST_F(ControlStream, ASilentViewersKeysStopRepeatingBeforeADesktopWouldBegin) {
  ViewerInput viewer{hub_of(canvas), [] {}, {}};
  const TimePoint start = Clock::now();
  viewer.hear(start);
  viewer.handle(rfb::KeyEvent{{0x2a}, true});
  viewer.handle(rfb::KeyEvent{{0x1e}, true});
  EXPECT_TRUE(viewer.check_silence(viewer.check_due())) << "a ping";
  viewer.hear(start + 70ms);
  viewer.check_silence(viewer.check_due());
  const TimePoint stop = viewer.check_due();
  EXPECT_LT(stop - (start + 70ms), 250ms) << "Windows' shortest delay";
  viewer.check_silence(stop);
  EXPECT_EQ(input_up_to("stop1e "), "+2a/0 +1e/0 stop1e ");
}

TEST_F(ControlStream, TheWatchingPasswordGivesNeitherControlNorTheClipboard) {
  const auto watcher = press_control(server->info().password);
  const Receiver receiver(with(server->info().password));
  Controller controller(receiver);
  desktop().publish_clipboard("secret");
  ASSERT_TRUE(FrameReader(receiver).next(30s));
  EXPECT_EQ(controller.status(), ControlStatus{});
  EXPECT_FALSE(controller.take_clipboard());

  press_control(server->info().control_password)->close();
  EXPECT_EQ(input_up_to("-1d/0 "), "+1d/0 -1d/0 ");
  EXPECT_TRUE(log.comes_to_say("leaves control"));
}

TEST_F(ControlStream, APausedFeedTakesOnlyReleases) {
  Controller controller(canvas);
  controller.set_key({0x1d}, true);
  hub_of(canvas)->set_status({Status::State::kPaused, "dxgi", "", ErrorCode::kScreenLocked});
  controller.set_key({0x1e}, true);
  controller.set_button(MouseButton::kLeft, true);
  controller.set_clipboard("text");
  controller.release_all();
  EXPECT_EQ(input_up_to("-1d/0 "), "+1d/0 -1d/0 ");
}

TEST_F(ControlStream, ATextOlderThanTheDesktopsCopyDoesNotLeaveTheViewer) {
  const TimePoint now = Clock::now();
  desktop().publish_copy({.time = now - 1h});
  const Receiver receiver(with(server->info().control_password));
  Controller controller(receiver);
  ASSERT_TRUE(is_ready(receiver, controller));
  const ClipboardInput older{"older", now - 2h};
  ASSERT_TRUE(wait_until([&] { return hub_of(receiver)->input().has_newer_copy_than(older); }));
  controller.offer_clipboard(older.text, *older.copied_at);
  controller.offer_clipboard("newer", now - 1min);
  EXPECT_EQ(input_up_to("newer "), "newer ");
}

TEST_F(ControlStream, ARelayPassesTheClipboardOnOnlyIfItIsToldTo) {
  const Receiver upstream(with(server->info().control_password));
  const Server relay(
      upstream,
      {.listen = "127.0.0.1:0", .web_port = {}, .insecure = true, .control = true, .clipboard = false});
  const Receiver receiver({.address = relay.info().address, .insecure = true});
  Controller controller(receiver);
  ASSERT_TRUE(wait_until(
      [&] { return controller.status().offered && receiver.status().state == Status::State::kRunning; }));
  EXPECT_FALSE(controller.status().clipboard);

  // A viewer that takes no notice of the offer.
  hub_of(receiver)->input().set_status({.offered = true, .clipboard = true});
  Controller at_relay(upstream);
  desktop().publish_clipboard("there");
  ASSERT_TRUE(wait_until([&] { return at_relay.take_clipboard() == "there"; }));
  controller.set_clipboard("here");
  controller.set_key({0x1e}, true);
  EXPECT_EQ(input_up_to("+1e/0 "), "+1e/0 ");
  EXPECT_EQ(controller.take_clipboard(), std::nullopt);
}

// The server's side of a VNC viewer that announces its texts, and sends them when asked.
class VncClipboard : public ControlStream {
 protected:
  VncClipboard() {
    viewer.handle(rfb::SetEncodings{{rfb::Encoding::kExtendedClipboard}});
    news();
  }

  static rfb::CutText extended(const char* flags) { return {true, 4, std::string(flags, 4)}; }
  std::string news() {
    ByteWriter out;
    viewer.write_news(out);
    return std::string(ByteReader(out.span()).text(out.size()));
  }

  const rfb::CutText notify = extended("\x08\0\0\1");
  const rfb::CutText request = extended("\2\0\0\1");
  const rfb::KeyEvent paste_key{{0x2f}, true};
  ViewerInput viewer{hub_of(canvas), [] {}, {.shares_clipboard = true}};
};

TEST_F(ControlStream, TheOfferComesAheadOfAnyText) {
  ViewerInput viewer{hub_of(canvas), [] {}, {.shares_clipboard = true}};
  viewer.handle(rfb::SetEncodings{{rfb::Encoding::kExtensionMessages}});
  desktop().publish_clipboard("copied");
  ByteWriter out;
  viewer.write_news(out);
  ByteWriter offer;
  rfb::write_extension(rfb::ControlOffer{true, true}, offer);
  const std::string_view news = ByteReader(out.span()).text(out.size());
  EXPECT_TRUE(news.starts_with(ByteReader(offer.span()).text(offer.size())));
  EXPECT_TRUE(news.ends_with("copied"));
}

TEST_F(VncClipboard, InputWaitsForAnAnnouncedText) {
  viewer.handle(notify, Clock::now());
  viewer.handle(paste_key);
  viewer.handle(rfb::PointerEvent{{3, 4}, rfb::kMiddleButton});
  EXPECT_TRUE(news().ends_with(request.body));
  EXPECT_TRUE(desktop().take().empty());
  viewer.handle(rfb::CutText{false, 4, "text"}, Clock::now());
  EXPECT_EQ(input_up_to("+b1@3,4 "), "text +2f/0 +b1@3,4 ");
}

TEST_F(VncClipboard, InputGoesOnIfTheTextNeverComes) {
  viewer.handle(notify, Clock::now());
  viewer.handle(paste_key);
  ASSERT_NE(viewer.check_due(), kNever);
  viewer.check_awaited_text(viewer.check_due());
  EXPECT_EQ(input_up_to("+2f/0 "), "+2f/0 ");
}

TEST_F(VncClipboard, NothingMovesInAPauseNorAfterIt) {
  desktop().publish_clipboard("before");
  EXPECT_TRUE(news().ends_with(notify.body));
  const Status running = hub_of(canvas)->status();
  hub_of(canvas)->set_status({Status::State::kPaused, "x11", "", ErrorCode::kScreenLocked});
  viewer.handle(request, Clock::now());
  viewer.handle(notify, Clock::now());
  EXPECT_EQ(news(), std::string("\3\0\0\0\xff\xff\xff\xfc\x08\0\0\0", 12)) << "only that the text is gone";
  hub_of(canvas)->set_status(running);
  viewer.handle(request, Clock::now());
  EXPECT_EQ(news(), "");
}

TEST_F(ControlStream, ASymbolIsReleasedUnderAnotherName) {
  Controller controller(canvas);
  controller.set_key({.keysym = 0xffe3}, true);
  controller.set_key({.keysym = '!'}, true);
  controller.set_key({.keysym = '1'}, false);
  EXPECT_EQ(input_up_to("-0/21 "), "+0/ffe3 +0/21 -0/21 ");
}

TEST_F(ControlStream, UnsafeOptionsAreRefused) {
  const auto refusal_of = [&](const ServerOptions& options) {
    return message_of<UsageError>([&] { Server(canvas, options); });
  };
  EXPECT_TRUE(has(refusal_of({.listen = "0.0.0.0:0", .web_port = {}, .insecure = true, .control = true}),
                  "loopback"));
  EXPECT_TRUE(has(refusal_of({.listen = "127.0.0.1:0",
                              .web_port = {},
                              .password = "same",
                              .control = true,
                              .control_password = "same"}),
                  "password"));
}

}  // namespace
}  // namespace framewire::test
