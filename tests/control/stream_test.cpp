// Input on its way from a Controller, through a Receiver and a Server, to the feed.
#include <fmt/format.h>

#include "feed/hub.hpp"
#include "framewire/receiver.hpp"
#include "framewire/server.hpp"
#include "net/tcp.hpp"
#include "receiver/dialer.hpp"
#include "receiver/login.hpp"
#include "rfb/client_messages.hpp"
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

class ControlStream : public testing::Test {
 protected:
  ControlStream() {
    push(canvas, text_image({64, 64}, 1));
    desktop().set_status({.offered = true, .clipboard = true});
    server.emplace(
        canvas, ServerOptions{.listen = "127.0.0.1:0", .web_port = {}, .log = log.sink(), .control = true});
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
  const Receiver receiver(with(server->control_password()));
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

TEST_F(ControlStream, TheWatchingPasswordGivesNeitherControlNorTheClipboard) {
  const auto watcher = press_control(server->info().password);
  const Receiver receiver(with(server->info().password));
  Controller controller(receiver);
  desktop().publish_clipboard("secret");
  ASSERT_TRUE(FrameReader(receiver).next(30s));
  EXPECT_EQ(controller.status(), ControlStatus{});
  EXPECT_FALSE(controller.take_clipboard());

  press_control(server->control_password())->close();
  EXPECT_EQ(input_up_to("-1d/0 "), "+1d/0 -1d/0 ");
  EXPECT_TRUE(log.comes_to_say("leaves control"));
}

TEST_F(ControlStream, OnlyAViewerThatFallsSilentLosesItsKeys) {
  const Receiver receiver(with(server->control_password()));
  Controller controller(receiver);
  ASSERT_TRUE(is_ready(receiver, controller));
  controller.set_key({0x11}, true);
  EXPECT_EQ(input_up_to("+11/0 "), "+11/0 ");
  const auto silent = press_control(server->control_password());
  EXPECT_EQ(input_up_to("-1d/0 "), "+1d/0 -1d/0 ");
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
