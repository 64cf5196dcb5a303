// Sound from a server to our own receiver and to a standard viewer, over loopback.
#include "framewire/receiver.hpp"
#include "rfb/stage.hpp"
#include "sound/signals.hpp"
#include "support/canvas.hpp"

namespace framewire::test {
namespace {

using rfb::Encoding;

class SoundStream : public testing::Test {
 protected:
  SoundStream() { push(canvas, solid_image(kScreen, 0)); }

  bool is_listened_to(bool expected = true) {
    return wait_until([&] { return hub_of(canvas)->sound().has_listeners() == expected; });
  }
  void send(const auto& message) {
    ByteWriter out;
    rfb::write(message, out);
    connection->write(out.span());
  }
  void connect_by_hand(const rfb::SetEncodings& encodings) {
    connection = net::connect(net::parse_address(server.info().address));
    log_in_openly(net::HandshakeIo(*connection));
    input.emplace(*connection);
    input->set_timeout(kTimeout);
    input->drop(20);
    input->drop(input->u32());
    send(encodings);
  }

  static constexpr Size kScreen{512, 512};
  Canvas canvas{CanvasOptions{.sound = true}};
  Server server{
      canvas,
      {.listen = "127.0.0.1:0", .web_port = {}, .insecure = true, .quality = ServerOptions::kExactQuality}};
  std::unique_ptr<net::Connection> connection;
  std::optional<ReadBuffer> input;
};

TEST_F(SoundStream, ComesExactAndTimedAndOnlyWhileSomeoneListens) {
  const Receiver receiver({.address = server.info().address, .insecure = true});
  ASSERT_TRUE(FrameReader(receiver).next(30s));
  EXPECT_TRUE(receiver.sound_status().offered);
  EXPECT_FALSE(hub_of(canvas)->sound().has_listeners());
  {
    SoundReader reader(receiver);
    ASSERT_TRUE(is_listened_to());
    for (const Samples& samples : {chord({}, 10ms), Samples(4800)}) {
      const TimePoint time = Clock::now() - 10min;
      canvas.push_sound(samples, time);
      const SoundBlock block = reader.next(30s).value();
      EXPECT_EQ(block.samples, samples);
      EXPECT_LT(std::chrono::abs(block.time - time), 5s);
    }
  }
  EXPECT_TRUE(is_listened_to(false));
  hub_of(canvas)->sound().set_status({true, "the presenter's own headset is gone"});
  ASSERT_TRUE(wait_until([&] { return !receiver.sound_status().problem.empty(); }));
  EXPECT_FALSE(has(receiver.sound_status().problem, "headset"));
}

TEST_F(SoundStream, AListenerEndsExactAlthoughUpdatesComeInParts) {
  const Receiver receiver({.address = server.info().address, .insecure = true});
  const SoundReader listener(receiver);
  ASSERT_TRUE(is_listened_to());
  // More than any link is trusted to carry in the time of two parts.
  const Image large = noise_image({1024, 1024}, 1);
  push(canvas, large);
  FrameReader frames(receiver);
  while (!same_pixels(view_of(frames.next(30s).value()), large.view())) {
  }
}

TEST_F(SoundStream, AStandardViewerGetsItInEachFormat) {
  connect_by_hand({{Encoding::kRaw, Encoding::kQemuAudio}});
  send(rfb::UpdateRequest{false, {0, 0, 1, 1}});
  EXPECT_EQ(input->u32(), 2) << "an update of two rectangles";
  input->drop(16);  // the one pixel
  EXPECT_EQ(input->read(12).text(12), std::string_view("\0\0\0\0\0\0\0\0\xff\xff\xfe\xfd", 12));
  const std::pair<rfb::QemuAudioFormat, std::string_view> cases[] = {
      {{2, true, 2, 48000}, "\x34\x12\xcc\xfd"},
      {{1, false, 1, 48000}, "\x88"},
      {{4, false, 2, 48000}, {"\0\0\x34\x92\0\0\xcc\x7d", 8}},
      {{1, true, 2, 22050}, "\x12\xfd"}};
  for (const auto& [format, last_sample] : cases) {
    send(format);
    send(rfb::QemuAudioSwitch{true});
    EXPECT_EQ(input->u32(), 0xff010001);
    canvas.push_sound(Samples(4800, {0x1234, -0x234}));
    EXPECT_EQ(input->u32(), 0xff010002);
    const std::size_t bytes = input->u32();
    EXPECT_NEAR(static_cast<double>(bytes) / static_cast<double>(last_sample.size()), format.rate_hz / 10.0,
                40);
    EXPECT_TRUE(input->read(bytes).text(bytes).ends_with(last_sample));
    send(rfb::QemuAudioSwitch{false});
    EXPECT_EQ(input->u32(), 0xff010000);
  }
}

}  // namespace
}  // namespace framewire::test
