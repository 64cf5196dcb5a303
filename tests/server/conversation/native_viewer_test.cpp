// What a viewer that knows framewire's own messages sees of a server, on a fake clock.
#include <gmock/gmock.h>

#include "codec/mirror.hpp"
#include "image/rect_bytes.hpp"
#include "net/playback.hpp"
#include "receiver/read_buffer.hpp"
#include "rfb/plain_viewer.hpp"
#include "server/conversation/simulation.hpp"
#include "support/random_desktop.hpp"

namespace framewire::test {
namespace {

const rfb::SetEncodings kNativeEncodings{{rfb::Encoding::kFramewire, rfb::Encoding::kFence,
                                          rfb::Encoding::kContinuousUpdates,
                                          rfb::Encoding::kExtensionMessages, rfb::Encoding::kUpdateParts}};

// Acknowledges and paints updates, and keeps a record of all else.
class RecordingViewer {
 public:
  struct Heard {
    std::uint16_t kind = 0;
    TimePoint time;
    bool is_within_update = false;
  };

  explicit RecordingViewer(SimulatedServer& server, const rfb::SetEncodings& listed = kNativeEncodings)
      : connection(server.connect()), is_private_(listed.has(rfb::Encoding::kFramewire)) {
    ByteReader init = input_.read(24);
    const Size size{init.u16(), init.u16()};
    init.bytes(16);  // the pixel format
    input_.drop(init.u32());
    mirror_.emplace(size);
    send(listed);
  }

  void send(const auto& message) {
    ByteWriter out;
    if constexpr (requires { message.kKind; }) {
      rfb::write_extension(message, out);
    } else {
      rfb::write(message, out);
    }
    connection->write(out.span());
  }
  void start() { send(rfb::EnableContinuousUpdates{true, view().bounds()}); }

  void read_for(Duration time) {
    connection->read_until(connection->now() + time);
    while (input_.wait()) read_message();
  }
  // Reads until the picture is exact in `area`, and returns how long that took, up to a minute.
  Duration time_until_exact(ImageView picture, Rect area, const std::function<void()>& each_10_ms = {}) {
    Duration time{};
    for (; time < 1min && !same_pixels(view().crop(area), picture.crop(area)); time += 10ms) {
      if (each_10_ms) each_10_ms();
      read_for(10ms);
    }
    return time;
  }

  ImageView view() const { return mirror_->view(); }
  std::vector<std::uint16_t> take_kinds() {
    std::vector<std::uint16_t> kinds;
    for (const Heard& each : std::exchange(heard, {})) kinds.push_back(each.kind);
    return kinds;
  }
  std::ptrdiff_t count(std::uint16_t kind) const { return std::ranges::count(heard, kind, &Heard::kind); }

  std::unique_ptr<SimulatedConnection> connection;
  std::vector<Heard> heard;
  std::function<void(const rfb::LookDone&)> on_look_done;
  rfb::ShareStatus status;
  rfb::LinkStatus link;
  std::size_t sound_samples = 0;
  int updates = 0;
  std::string standard_update;  // the last that came in parts

 private:
  void read_message() {
    const auto type = static_cast<rfb::ServerMessageType>(input_.u8());
    if (type == rfb::ServerMessageType::kUpdate) return read_update();
    if (type == rfb::ServerMessageType::kExtension) return read_extension();
    if (type == rfb::ServerMessageType::kEndOfContinuousUpdates) return;
    ASSERT_EQ(type, rfb::ServerMessageType::kFence);
    input_.drop(7);  // padding and flags
    const std::size_t length = input_.u8();
    send(rfb::Fence{0, std::string(input_.read(length).text(length))});
  }

  void read_update() {
    ByteReader headers = input_.read(20);
    headers.u24();
    const Size size = read_rect(headers).size();
    ASSERT_EQ(static_cast<rfb::Encoding>(headers.u32()), rfb::Encoding::kFramewire);
    headers.u8();  // the version
    mirror_->resize(size);
    mirror_->apply(input_.take(headers.u32()));
    ++updates;
  }

  void read_extension() {
    ByteReader rest = input_.read(rfb::kExtensionHeaderBytes - 1);
    const rfb::ExtensionHeader header = rfb::read_extension_header(rest);
    const auto message = rfb::read_server_extension(header.kind, input_.read(header.body_bytes)).value();
    heard.push_back({header.kind, connection->now(), !joined_.empty()});
    if (const auto* share = std::get_if<rfb::ShareStatus>(&message)) status = *share;
    if (const auto* told = std::get_if<rfb::LinkStatus>(&message)) link = *told;
    if (const auto* sound = std::get_if<rfb::Sound>(&message)) sound_samples += sound->sample_count;
    if (const auto* done = std::get_if<rfb::LookDone>(&message)) on_look_done(*done);
    const auto* part = std::get_if<rfb::UpdatePart>(&message);
    if (part == nullptr) return;
    joined_.bytes(part->bytes);
    if (!part->is_last) return;
    if (is_private_) input_.put_back(joined_.span());
    if (!is_private_) standard_update.assign(joined_.span().begin(), joined_.span().end());
    joined_.clear();
  }

  bool is_private_;
  ReadBuffer input_{*connection};
  std::optional<Mirror> mirror_;
  ByteWriter joined_;
};

class NativeViewerTest : public testing::Test {
 protected:
  const Image text = text_image({320, 200}, 1);
  SimulatedServer server{text.view()};
};

TEST_F(NativeViewerTest, ALookIsAnsweredAfterItsPictureOnAnyLinkAndAtAnyRate) {
  for (const double mbit : {2.0, 30.0, 1000.0}) {
    for (const std::uint32_t millihertz : {0, 5000}) {
      SCOPED_TRACE(testing::Message() << mbit << " Mbit/s, " << millihertz << " mHz");
      RecordingViewer viewer(server);
      viewer.connection->set_link_mbit(mbit);
      viewer.send(rfb::RateLimit{millihertz});
      viewer.start();
      Image photo;
      for (std::uint32_t seed = 0; seed < 12; ++seed) {
        photo = photo_image(text.size(), seed);
        server.show(photo.view());
        if (seed < 11) viewer.read_for(7ms);
      }
      std::vector<std::uint32_t> answers;
      viewer.on_look_done = [&](const rfb::LookDone& done) {
        answers.push_back(done.id);
        EXPECT_GT(psnr_db(viewer.view(), photo.view()), done.is_exact ? 1000 : 24);
      };
      viewer.send(rfb::LookRequest{7, false});
      viewer.send(rfb::LookRequest{8, true, rect_of(text.size())});
      viewer.read_for(10s);
      EXPECT_THAT(answers, testing::ElementsAre(7, 8));
    }
  }
}

TEST_F(NativeViewerTest, LooksAreAnsweredWhileTheScreenKeepsChangingButNotDuringAPause) {
  RecordingViewer viewer(server);
  viewer.connection->set_link_mbit(20);
  viewer.start();
  std::vector<std::uint32_t> answers;
  viewer.on_look_done = [&](const rfb::LookDone& done) { answers.push_back(done.id); };
  for (std::uint32_t id = 1; id <= 1000; ++id) {
    if (id % 7 == 0) server.show(photo_image(text.size(), id).view());
    viewer.send(rfb::LookRequest{id, false});
    viewer.read_for(1ms);
  }
  EXPECT_THAT(answers.size(), testing::Gt(10));
  viewer.read_for(1s);
  EXPECT_EQ(answers.back(), 1000);

  server.canvas.set_paused(true);
  viewer.send(rfb::LookRequest{1001, false});
  viewer.read_for(1s);
  EXPECT_EQ(answers.back(), 1000);
  server.canvas.set_paused(false);
  viewer.read_for(1s);
  EXPECT_EQ(answers.back(), 1001);
}

TEST_F(NativeViewerTest, AnExactLookDoesNotWaitForAVideoOutsideItsArea) {
  server.quality = 10;
  RecordingViewer viewer(server);
  viewer.start();
  std::vector<std::uint32_t> answers;
  viewer.on_look_done = [&](const rfb::LookDone& done) { answers.push_back(done.id); };
  const Rect video{0, 0, 192, 192};
  Image screen = copy_of(text.view());
  for (std::uint32_t frame = 0; frame < 300; ++frame) {
    copy_pixels(photo_image(video.size(), frame).view(), screen.view().crop(video));
    server.show(screen.view());
    if (frame == 100) viewer.send(rfb::LookRequest{1, true, {260, 0, 60, 200}});
    if (frame == 200) viewer.send(rfb::LookRequest{2, true, video});
    viewer.read_for(7ms);
  }
  EXPECT_THAT(answers, testing::ElementsAre(1));
}

TEST_F(NativeViewerTest, IsGreetedAndThenHearsOnlyAHeartbeatEachSecondOfAStillScreen) {
  RecordingViewer viewer(server);
  viewer.start();
  viewer.read_for(500ms);
  EXPECT_THAT(viewer.take_kinds(),
              testing::ElementsAre(rfb::Hello::kKind, rfb::MarkSupport::kKind, rfb::Rate::kKind,
                                   rfb::SoundOffer::kKind, rfb::CaptureTime::kKind));
  server.show(text.view());
  viewer.read_for(10s);
  EXPECT_EQ(viewer.take_kinds(), std::vector(10, rfb::Heartbeat::kKind));
  EXPECT_EQ(viewer.updates, 1);
}

TEST_F(NativeViewerTest, HearsTheTimeOfAPictureThatItAsksForAgain) {
  RecordingViewer viewer(server);
  for (int times = 1; times <= 2; ++times) {
    viewer.send(rfb::UpdateRequest{false, viewer.view().bounds()});
    viewer.read_for(500ms);
    EXPECT_EQ(viewer.updates, times);
    EXPECT_EQ(viewer.count(rfb::CaptureTime::kKind), times);
  }
}

TEST_F(NativeViewerTest, HearsOfItsLinkOnceASecondWhileThePictureChanges) {
  RecordingViewer viewer(server);
  viewer.start();
  Image picture = copy_of(text.view());
  for (int frame = 0; frame < 350; ++frame) {
    *picture.view().data = static_cast<Pixel>(frame);
    server.show(picture.view());
    viewer.read_for(10ms);
  }
  viewer.read_for(10s);
  EXPECT_EQ(viewer.count(rfb::LinkStatus::kKind), 3);
  EXPECT_FALSE(viewer.link.holds_quality_down);
}

TEST(NativeViewers, HearWhileASlowLinkHoldsQualityDownAndThenOnlyHeartbeats) {
  const std::array film{photo_image({1024, 576}, 1), photo_image({1024, 576}, 2),
                        photo_image({1024, 576}, 3)};
  SimulatedServer server(film[0].view());
  RecordingViewer viewer(server);
  viewer.connection->set_link_mbit(20);
  viewer.start();
  for (std::size_t frame = 0; frame < 150; ++frame) {
    server.show(film.at(frame % film.size()).view());
    viewer.read_for(16ms);
  }
  EXPECT_TRUE(viewer.link.holds_quality_down);
  EXPECT_NEAR(viewer.link.bytes_per_second, 2.5e6, 0.5e6);

  // The viewer rests, so that no refinement and no heartbeat wakes the conversation in time.
  viewer.send(rfb::EnableContinuousUpdates{false, {}});
  viewer.read_for(700ms);
  EXPECT_FALSE(viewer.link.holds_quality_down);
  viewer.heard.clear();
  viewer.read_for(5s);
  EXPECT_EQ(viewer.take_kinds(), std::vector(5, rfb::Heartbeat::kKind));
}

TEST_F(NativeViewerTest, HasItsDecodeTimeCountedUpTo100Ms) {
  for (const auto& [told_us, counted] : {std::pair{3000U, 3ms}, std::pair{UINT32_MAX, 100ms}}) {
    RecordingViewer viewer(server);
    EXPECT_FALSE(viewer.connection->link().decode_time());
    viewer.send(rfb::DecodeTime{told_us});
    EXPECT_EQ(viewer.connection->link().decode_time(), counted);
  }
}

TEST_F(NativeViewerTest, SkipsAnUnknownMessageOfAnyLength) {
  RecordingViewer viewer(server);
  viewer.connection->write(ByteWriter().u8(70).u16(999).u32(300'000).text(std::string(300'000, 'x')).span());
  viewer.start();
  viewer.read_for(1s);
  EXPECT_TRUE(same_pixels(viewer.view(), text.view()));
}

TEST_F(NativeViewerTest, HearsOfPausesAndTheEndInMessagesAndKeepsItsPicture) {
  using State = rfb::ShareStatus::State;
  RecordingViewer viewer(server);
  viewer.start();
  const auto state_after = [&](const Status& status) {
    server.set_status(status);
    viewer.read_for(1ms);
    return viewer.status.state;
  };
  EXPECT_EQ(state_after({Status::State::kPaused, "x11", "advice", ErrorCode::kScreenLocked}), State::kPaused);
  EXPECT_EQ(viewer.status.reason, "the screen is locked");
  EXPECT_EQ(state_after({Status::State::kPaused, "rfb", "", ErrorCode::kShareEnded}), State::kEnded);
  EXPECT_EQ(state_after({Status::State::kRunning}), State::kLive);
  EXPECT_EQ(state_after({Status::State::kEnded, "x11", "", ErrorCode::kNoTarget}), State::kEnded);
  server.stop();
  viewer.read_for(5s);
  EXPECT_EQ(viewer.count(rfb::Goodbye::kKind), 1);
  EXPECT_TRUE(same_pixels(viewer.view(), text.view()));
}

TEST_F(NativeViewerTest, GetsNoMoreChangesThanItsRateLimitAndEndsExact) {
  for (const int fps : {1, 20, 60}) {
    RecordingViewer viewer(server);
    viewer.send(rfb::RateLimit{static_cast<std::uint32_t>(fps) * 1000});
    viewer.start();
    Image picture = copy_of(text.view());
    for (int frame = 0; frame < 1000; ++frame) {
      *picture.view().data = static_cast<Pixel>(frame);
      server.show(picture.view());
      viewer.read_for(5ms);
    }
    EXPECT_NEAR(viewer.updates, 5 * fps, 2);
    EXPECT_LE(viewer.time_until_exact(picture.view(), picture.view().bounds()), 1010ms / fps + 10ms);
  }
}

TEST(NativeViewers, ARateLimitDoesNotSlowRefinement) {
  constexpr Rect kPhoto{0, 64, 1024, 512};
  const auto time_until_exact = [&](double mbit, int fps, bool has_caret) {
    Image picture = photo_image({1024, 576}, 1);
    SimulatedServer server(picture.view());
    RecordingViewer viewer(server);
    viewer.connection->set_link_mbit(mbit);
    viewer.send(rfb::RateLimit{static_cast<std::uint32_t>(fps) * 1000});
    viewer.start();
    int ticks = 0;
    return viewer.time_until_exact(picture.view(), kPhoto, [&] {
      if (!has_caret || ++ticks % 10 != 0) return;
      fill_pixels(picture.view().crop({8, 8, 2, 16}), static_cast<Pixel>(ticks));
      server.show(picture.view());
    });
  };
  for (const double mbit : {20.0, 1000.0}) {
    const Duration unlimited = time_until_exact(mbit, 0, false);
    EXPECT_GT(unlimited, Backlog::kAgeStep) << "the photo comes lossily first";
    EXPECT_LT(unlimited, 1s);
    for (const int fps : {1, 60}) {
      for (const bool has_caret : {false, true}) {
        EXPECT_LE(time_until_exact(mbit, fps, has_caret), unlimited * 11 / 10)
            << mbit << " Mbit/s, " << fps << " fps, caret " << has_caret;
      }
    }
  }
}

TEST(NativeViewers, EndExactAtAnyRateLimitOnAnyLink) {
  for (std::uint32_t seed = 0; seed < 12; ++seed) {
    RandomDesktop desktop(seed, {520, 400});
    Random random(seed);
    SimulatedServer server(desktop.view());
    RecordingViewer viewer(server);
    viewer.connection->set_link_mbit(seed % 2 == 0 ? 1000 : 5);
    viewer.send(rfb::RateLimit{std::array{0U, 1000U, 4000U}.at(seed % 3)});
    viewer.start();
    for (int burst = 0; burst < 3; ++burst) {
      for (int frame = 0; frame < 12; ++frame) {
        random.one_in(25) ? desktop.resize() : void(desktop.change());
        server.show(desktop.view());
        viewer.read_for(random.between(0, 200) * 1ms);
      }
      viewer.read_for(10s);
      ASSERT_TRUE(same_pixels(viewer.view(), desktop.view())) << "seed " << seed;
    }
  }
}

TEST_F(NativeViewerTest, GetsSoundBetweenThePartsOfAnUpdateOnASlowLink) {
  server.quality = ServerOptions::kExactQuality;
  RecordingViewer viewer(server);
  viewer.connection->set_link_mbit(8);
  viewer.send(rfb::Listen{true});
  viewer.start();
  const Samples block(480, {1, 1});
  for (std::uint32_t tick = 0; tick < 400; ++tick) {
    if (tick % 50 == 0) server.show(noise_image({512, 512}, tick).view());
    if (tick == 200) viewer.heard.clear();  // by now the server knows the link
    server.canvas.push_sound(block);
    viewer.read_for(10ms);
  }
  viewer.read_for(100ms);
  EXPECT_EQ(viewer.sound_samples, 400 * block.size());

  std::erase_if(viewer.heard, [](const auto& each) { return each.kind != rfb::Sound::kKind; });
  EXPECT_GT(std::ranges::count(viewer.heard, true, &RecordingViewer::Heard::is_within_update), 50);
  for (std::size_t i = 1; i < viewer.heard.size(); ++i) {
    ASSERT_LT(viewer.heard[i].time - viewer.heard[i - 1].time, 60ms) << "an update takes a second";
  }
}

TEST_F(NativeViewerTest, GetsPartsOnlyIfItCanJoinThem) {
  const Image noise = noise_image({1024, 1024}, 1);
  for (const bool lists_parts : {false, true}) {
    for (const bool listens : {false, true}) {
      rfb::SetEncodings listed = kNativeEncodings;
      if (!lists_parts) listed.encodings.pop_back();
      server.show(noise.view());
      RecordingViewer viewer(server, listed);
      viewer.connection->set_link_mbit(10);
      viewer.send(rfb::Listen{listens});
      viewer.start();
      viewer.read_for(2s);
      server.show(noise_image({1024, 1000}, 2).view());
      viewer.read_for(2s);
      EXPECT_EQ(viewer.count(rfb::UpdatePart::kKind) > 0, lists_parts || listens);
    }
  }
}

TEST_F(NativeViewerTest, GetsALongUpdateOfAStandardEncodingInPartsToo) {
  const Image noise = noise_image({1280, 1024}, 1);
  server.show(noise.view());
  rfb::SetEncodings listed = kNativeEncodings;
  listed.encodings.front() = rfb::Encoding::kZrle;
  RecordingViewer viewer(server, listed);
  viewer.connection->set_link_mbit(100);
  viewer.start();
  viewer.read_for(10ms);
  server.set_status({Status::State::kPaused, "x11", "", ErrorCode::kScreenLocked});
  viewer.read_for(2s);
  const auto pause = std::ranges::find(viewer.heard, rfb::ShareStatus::kKind, &RecordingViewer::Heard::kind);
  ASSERT_NE(pause, viewer.heard.end());
  EXPECT_TRUE(pause->is_within_update);

  Playback joined(viewer.standard_update, 1 << 20);
  PlainViewer painter(joined);
  painter.resize(noise.size());
  painter.read_update();
  EXPECT_TRUE(painter.shows(noise.view()));
}

TEST_F(NativeViewerTest, KeepsItsKeysOnlyWhileItAnswers) {
  SimulatedServer controlled(text.view(), /*gives_control=*/true);
  InputHub& desktop = hub_of(controlled.canvas)->input();
  desktop.set_status({.offered = true});
  RecordingViewer viewer(controlled);
  viewer.send(rfb::KeyEvent{{.keysym = 'a'}, true});
  viewer.read_for(30s);
  EXPECT_EQ(desktop.take().size(), 1);
  viewer.connection->pass(3s);
  const std::vector<Input> inputs = desktop.take();
  EXPECT_TRUE(std::holds_alternative<RepeatStopInput>(inputs.at(0)));
  EXPECT_FALSE(std::get<KeyInput>(inputs.at(1)).down);
}

TEST_F(NativeViewerTest, ThatStallsIsSentOnlyWhatTheSocketHoldsAndThenTheNewestSound) {
  RecordingViewer viewer(server);
  viewer.connection->set_socket_bytes(100'000);
  viewer.send(rfb::Listen{true});
  for (int second = 0; second < 20; ++second) {
    server.canvas.push_sound(Samples(kSoundRateHz, {1, 1}));
    viewer.connection->pass(1s);
  }
  EXPECT_LT(viewer.connection->unread_bytes(), 200'000);
  viewer.read_for(1s);
  EXPECT_GE(viewer.sound_samples, 2 * kSoundRateHz);
  EXPECT_LE(viewer.sound_samples, 3 * kSoundRateHz);
}

}  // namespace
}  // namespace framewire::test
