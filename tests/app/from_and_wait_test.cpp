// --from and --wait, with the real program.
#include <csignal>
#include <cstring>

#include "app/program.hpp"
#include "base/bytes.hpp"
#include "framewire/control.hpp"
#include "framewire/receiver.hpp"
#include "framewire/server.hpp"
#include "support/canvas.hpp"
#include "support/images.hpp"
#include "support/posix/reserved_port.hpp"

namespace framewire::test {
namespace {

class FromAServer : public testing::Test {
 protected:
  FromAServer() {
    push(canvas, picture);
    user.write_secret("password", "\xef\xbb\xbf" + options.password + "\r\n");
    options.listen = server->info().address;
  }

  Words from(Words words) const {
    words.insert(words.end(), {"--from", options.listen, "--from-fingerprint", fingerprint,
                               "--from-password-file", user.path("password")});
    return words;
  }
  testing::AssertionResult ends_with_picture(const std::string& bytes) const {
    Image last(picture.size());
    const auto size = static_cast<std::size_t>(area(last.size())) * sizeof(Pixel);
    if (bytes.empty() || bytes.size() % size != 0)
      return testing::AssertionFailure() << bytes.size() << " bytes";
    std::memcpy(last.view().data, bytes.data() + bytes.size() - size, size);
    return same_pixels(last.view(), picture.view());
  }

  const User user;
  const TempFolder config;
  const ScopedVariable config_variable{"XDG_CONFIG_HOME", config.path().string()};
  const Image picture = text_image({64, 48}, 1);
  Canvas canvas;
  ServerOptions options{
      .listen = "127.0.0.1:0", .web_port = {}, .password = "pässword", .takes_requests = false};
  std::optional<Server> server{std::in_place, canvas, options};
  const std::string fingerprint = server->info().fingerprint;
  const Words record{"record", "-", "--encoder", "rawvideo", "--duration", "0.2"};
};

TEST_F(FromAServer, RecordGetsItsPixels) {
  const Outcome outcome = user.run(from(record));
  ASSERT_EQ(outcome.exit_code, 0) << outcome.err;
  EXPECT_TRUE(ends_with_picture(outcome.out));
}

TEST_F(FromAServer, ARegionAndAScaleApplyToItsScreen) {
  const Outcome outcome = user.run(from({"shot", "-", "--region", "40x20+4+4", "--scale", "50%"}));
  ASSERT_EQ(outcome.exit_code, 0) << outcome.err;
  ByteReader header({reinterpret_cast<const std::uint8_t*>(outcome.out.data()), outcome.out.size()});
  header.bytes(16);  // up to the size in the PNG
  EXPECT_EQ((Size{static_cast<int>(header.u32()), static_cast<int>(header.u32())}), (Size{20, 10}));
  EXPECT_TRUE(fails(user.run(from({"shot", "-", "--region", "65x20+0+0"})), 1, "does not fit"));
}

TEST_F(FromAServer, AQuietCommandStillGivesItsJsonWhileItsDataTakesTheStandardOutput) {
  for (Words command : {record, Words{"shot", "-"}}) {
    command.insert(command.end(), {"--quiet", "--stats=json"});
    EXPECT_TRUE(has(user.run(from(command)).err, R"({"elapsed_s":)")) << command[0];
  }
}

TEST_F(FromAServer, ServeIsARelay) {
  const auto relay = user.start(from({"serve", "--insecure", "--no-web", "--listen", "127.0.0.1:0"}));
  const Receiver receiver({.address = word_after(*relay, "framewire view"), .insecure = true});
  EXPECT_TRUE(same_pixels(view_of(FrameReader(receiver).next(30s).value()), picture.view()));
  server.reset();
  EXPECT_TRUE(wait_until([&] { return receiver.status().state == Status::State::kPaused; }));
  server.emplace(canvas, options);
  EXPECT_TRUE(wait_until([&] { return receiver.status().state == Status::State::kRunning; }));
  EXPECT_TRUE(ends_well_on(SIGTERM, *relay));
}

TEST_F(FromAServer, EachMistakeNamesItsOwnOption) {
  EXPECT_TRUE(fails(user.run({"shot", "-", "--from", options.listen, "--from-fingerprint", fingerprint}), 1,
                    "--from-password-file"));
  EXPECT_TRUE(
      fails(user.run({"shot", "-", "--from", options.listen, "--from-insecure"}), 1, "--from-insecure"));
  EXPECT_TRUE(fails(user.run(from({"shot", "-", "--monitor", "1"})), 2, "excludes"));
  user.write_secret("password", "wrong");
  EXPECT_TRUE(fails(user.run(from({"shot", "-", "--wait"})), 1, "wrong password"));
}

TEST_F(FromAServer, WaitsForItToStart) {
  server.reset();
  EXPECT_TRUE(fails(user.run(from(record)), 1, "cannot connect"));
  Words waiting = from(record);
  waiting.emplace_back("--wait");
  const auto recorder = user.start(waiting);
  word_after(*recorder, "waiting:");
  server.emplace(canvas, options);
  ASSERT_EQ(recorder->wait(), 0) << recorder->err();
  EXPECT_TRUE(ends_with_picture(recorder->out()));
}

TEST(Wait, EveryCommandWaitsForItsDisplayAndCanBeInterrupted) {
  const User user;
  Screen screen({64, 48});
  screen.server().stop();
  const auto shot = user.start({"shot", "--wait", user.path("a.png")}, &screen);
  const auto list = user.start({"list", "--wait"}, &screen);
  const auto serve =
      user.start({"serve", "--wait", "--insecure", "--no-web", "--listen", "127.0.0.1:0"}, &screen);
  const auto window = user.start({"ndi", "--wait", "--window", "never"}, &screen);
  for (const auto* each : {&shot, &list, &serve, &window}) word_after(**each, "waiting:");
  screen.server().start({64, 48});
  EXPECT_EQ(shot->wait(), 0) << shot->err();
  EXPECT_EQ(list->wait(), 0) << list->err();
  EXPECT_TRUE(has(list->out(), "64x48"));

  const auto view =
      user.start({"view", "--wait", "--insecure", word_after(*serve, "framewire view")}, &screen);
  word_after(*serve, "logged");
  EXPECT_TRUE(ends_well_on(SIGINT, *view));
  EXPECT_TRUE(ends_well_on(SIGINT, *window));
}

TEST(Wait, ServeTakesTheWindowOfItsProgramsNextRunAlsoOnAnotherXServer) {
  const User user;
  Screen screen({320, 240});
  std::optional<Process> game;
  const auto start_game = [&](const char* size) {
    game.emplace(Words{"xterm", "-T", "the game", "-geometry", size, "-e", "cat"},
                 screen.server().variables());
  };
  start_game("10x2");
  const auto serve = user.start(
      {"serve", "--wait", "--window", "game", "--insecure", "--no-web", "--listen", "127.0.0.1:0"}, &screen);
  const Receiver receiver({.address = word_after(*serve, "framewire view"), .insecure = true});
  FrameReader reader(receiver);
  int width = reader.next(30s).value().size.width;

  for (const char* size : {"20x2", "30x2"}) {
    game.reset();
    ASSERT_TRUE(wait_until([&] { return receiver.status().code == ErrorCode::kNoTarget; })) << serve->err();
    if (size[0] == '3') {
      screen.server().stop();
      screen.server().start({320, 240});
    }
    start_game(size);
    ASSERT_TRUE(wait_until([&] {
      const std::optional<Frame> frame = reader.next(100ms);
      return frame && std::exchange(width, frame->size.width) < frame->size.width;
    })) << serve->err();
  }
  EXPECT_TRUE(has(serve->err(), "waiting for xterm"));
}

TEST(Wait, AQuietServeSaysWhatItWaitsForAndWhoComesAndGoes) {
  const User user;
  Screen screen({64, 48});
  const auto waiting = user.start({"serve", "--wait", "--quiet", "--monitor", "2"}, &screen);
  word_after(*waiting, "waiting:");
  EXPECT_TRUE(has(waiting->err(), "monitor '2'"));

  const ReservedPort port;
  const std::string address = "127.0.0.1:" + std::to_string(port.number());
  const auto serve =
      user.start({"serve", "--quiet", "--control", "--insecure", "--no-web", "--listen", address}, &screen);
  std::optional<Receiver> receiver;
  ASSERT_TRUE(wait_until([&] {
    return code_of([&] { receiver.emplace(ReceiverOptions{.address = address, .insecure = true}); }) ==
           ErrorCode::kNone;
  }));
  Controller controller(*receiver);
  ASSERT_TRUE(wait_until([&] {
    controller.move_pointer({1, 1});
    controller.set_key({0x2a}, true);
    return serve->err().find("takes control") != std::string::npos;
  }));
  receiver.reset();
  EXPECT_TRUE(wait_until([&] { return has(serve->err(), " left"); })) << serve->err();
  EXPECT_TRUE(has(serve->err(), "logged in"));
  EXPECT_EQ(serve->err().find("Viewer:"), std::string::npos);
}

TEST(Ndi, IsRefusedBesideAListenAddressThatItWouldNotKeepTo) {
  const User user;
  for (const char* address : {"127.0.0.1", "localhost:0", "[::1]:0", "::1", "127.0.0.2:5901"}) {
    EXPECT_TRUE(fails(user.run({"serve", "--backend", "demo", "--ndi", "x", "--listen", address}), 2,
                      "every network"));
  }
  for (const char* address : {"", "5901", ":0", "*:5901", "0.0.0.0", "[::]:5901", "::"}) {
    EXPECT_TRUE(listens_everywhere({.listen = address})) << address;
  }
}

}  // namespace
}  // namespace framewire::test
