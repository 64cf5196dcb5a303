#include <sys/stat.h>

#include <csignal>
#include <cstdlib>
#include <thread>

#include "feed/hub.hpp"
#include "framewire/ndi.hpp"
#include "framewire/receiver.hpp"
#include "framewire/server.hpp"
#include "ndi/posix/ndi_receiver.hpp"
#include "support/canvas.hpp"
#include "support/colours.hpp"
#include "support/images.hpp"
#include "support/messages.hpp"
#include "support/posix/cache_folder.hpp"
#include "support/posix/process.hpp"

namespace framewire::test {
namespace {

class RealNdi : public testing::Test {
 public:
  RealNdi() { write_file(config_ / "ndi-config.v1.json", kLoopbackNdiConfig); }

  const std::string name = "Bühne";

 private:
  TempFolder config_;
  ScopedVariable config_variable_{"NDI_CONFIG_DIR", config_.path().string()};
  ScopedVariable runtime_variable_{"NDI_RUNTIME_DIR_V6", ndi_runtime_folder()};
};

// NDI's codec is lossy. A sheared, shifted or other picture stays far below this.
bool comes_to_show(NdiReceiver& receiver, ImageView expected) {
  return receiver.receive(kTimeout, [&](const ndi::VideoFrame& frame) {
    const ImageView pixels = NdiReceiver::pixels_of(frame);
    return pixels.size == expected.size && psnr_db(pixels, expected) > 33;
  });
}

// In YUV, as it travels: the runtime's own way back to RGB is up to 15 steps off in pure blue.
void expect_bt709_bars(const ndi::VideoFrame& frame) {
  const auto* row = static_cast<const std::uint8_t*>(frame.pixels) + frame.height / 2 * frame.stride_bytes;
  for (int bar = 0; bar < 8; ++bar) {
    const std::uint8_t* uyvy = row + (2 * bar + 1) * frame.width / 32 * 4;
    const auto [luma, cb, cr] = reference_yuv(kBarColours[bar]);
    EXPECT_NEAR(uyvy[0], cb, 2) << "bar " << bar << " of width " << frame.width;
    EXPECT_NEAR(uyvy[1], luma, 2) << "bar " << bar << " of width " << frame.width;
    EXPECT_NEAR(uyvy[2], cr, 2) << "bar " << bar << " of width " << frame.width;
  }
}

TEST_F(RealNdi, ColoursRateAndTallyArrive) {
  Canvas canvas(59.94);
  const NdiSender sender(canvas, {.name = name});
  EXPECT_TRUE(sender.source_name().ends_with(" (" + name + ")")) << sender.source_name();
  NdiReceiver receiver(sender.source_name(), NdiReceiver::Format::kUyvy);
  // NDI's manual gives each of these sizes another matrix.
  for (const Size size : {Size{640, 480}, Size{1920, 1080}, Size{2560, 1440}}) {
    push(canvas, colour_bars(size));
    ASSERT_TRUE(receiver.receive(kTimeout, [&](const ndi::VideoFrame& frame) {
      expect_bt709_bars(frame);
      EXPECT_EQ(std::pair(frame.rate_frames, frame.rate_seconds), std::pair(60000, 1001));
      return frame.width == size.width;
    }));
  }
  receiver.set_tally({.on_program = true});
  EXPECT_TRUE(wait_until([&] { return sender.stats().on_program && !sender.stats().on_preview; }));
}

TEST_F(RealNdi, PixelsArriveThroughResizes) {
  Canvas canvas(144);
  const NdiSender sender(canvas, {.name = name});
  NdiReceiver receiver(sender.source_name());
  for (const Size size : {Size{1366, 768}, Size{300, 700}, Size{301, 701}, Size{1920, 1080}}) {
    const Image image = photo_image(size, static_cast<std::uint32_t>(size.width));
    push(canvas, image);
    ASSERT_TRUE(comes_to_show(receiver, image.view().crop({0, 0, size.width / 2 * 2, size.height / 2 * 2})))
        << size;
  }
  push(canvas, solid_image({1, 1}, 0x808080));
  EXPECT_TRUE(comes_to_show(receiver, solid_image({2, 2}, 0x808080).view()));
}

TEST_F(RealNdi, LateJoinersGetTheCurrentPicture) {
  Canvas canvas(144);
  const NdiSender sender(canvas, {.name = name});
  for (const std::uint32_t seed : {1, 2}) {
    ASSERT_TRUE(wait_until([&] { return !hub_of(canvas)->demand().frames; }));
    const Image image = photo_image({640, 360}, seed);
    push(canvas, image);

    NdiReceiver first(sender.source_name());
    ASSERT_TRUE(comes_to_show(first, image.view()));
    NdiReceiver second(sender.source_name());
    ASSERT_TRUE(comes_to_show(second, image.view()));
  }
}

TEST_F(RealNdi, TheNoticeOfTheEndArrivesBeforeTheSourceGoes) {
  Canvas canvas(60);
  const Image image = photo_image({640, 360}, 1);
  push(canvas, image);
  std::optional<NdiSender> sender(std::in_place, canvas, NdiOptions{.name = name});
  NdiReceiver receiver(sender->source_name());
  ASSERT_TRUE(comes_to_show(receiver, image.view()));
  const std::jthread closer([&] { sender.reset(); });
  EXPECT_TRUE(comes_to_show(receiver, Notice::of_end().paint({}, image.size()).view()));
}

TEST_F(RealNdi, AReceiverIsSentAtItsServersRate) {
  Canvas canvas(144);
  push(canvas, colour_bars({64, 48}));
  const Server server(canvas, {.listen = "127.0.0.1:0", .web_port = std::nullopt, .insecure = true});
  const Receiver feed({.address = server.info().address, .insecure = true});
  const NdiSender sender(feed, {.name = name});
  EXPECT_TRUE(NdiReceiver(sender.source_name()).receive(kTimeout, [](const ndi::VideoFrame& frame) {
    EXPECT_EQ(std::pair(frame.rate_frames, frame.rate_seconds), std::pair(144, 1));
    return true;
  }));
}

TEST_F(RealNdi, WithoutAvahiEachSourceWarnsWithAnAddressThatWorks) {
  Canvas canvases[2];
  LogBook logs[2];
  std::optional<NdiSender> senders[2];
  for (const int index : {0, 1}) {
    const Image image = photo_image({320, 180}, index + 1);
    push(canvases[index], image);
    senders[index].emplace(canvases[index],
                           NdiOptions{.name = name + std::to_string(index), .log = logs[index].sink()});
    const std::string warning = logs[index].text();
    ASSERT_TRUE(has(warning, "avahi-daemon is not running") && has(warning, " 127.0.0.1:")) << warning;
    const std::size_t start = warning.find("127.0.0.1:");
    const std::string address = warning.substr(start, warning.find('\n', start) - start);
    NdiReceiver receiver(ndi::Source{.address = address.c_str()});
    EXPECT_TRUE(comes_to_show(receiver, image.view())) << address;
  }
}

std::string source_name_of(const Process& program) {
  EXPECT_TRUE(wait_until([&] { return has(program.err(), "registered trademark"); })) << program.err();
  const std::string said = program.err();
  const std::size_t quote = said.find('"') + 1;
  return said.substr(quote, said.find('"', quote) - quote);
}

TEST_F(RealNdi, TheProgramSendsAtItsRateAndEndsCleanly) {
  Process program({PROGRAM, "ndi", "--backend", "demo", "--region", "200x60+3+5", "--fps", "30000/1001",
                   "--constant-rate", "--name", name, "--stats=json"});
  NdiReceiver receiver(source_name_of(program));

  int frames = 0;
  ASSERT_TRUE(receiver.receive(kTimeout, [&](const ndi::VideoFrame& frame) {
    EXPECT_EQ(std::pair(frame.rate_frames, frame.rate_seconds), std::pair(30000, 1001));
    // The region is still, so without a constant rate these would not come within the timeout.
    return ++frames > kTimeout / 1s + 2;
  }));

  EXPECT_TRUE(wait_until([&] { return has(program.out(), R"("ndi_receivers":1)"); })) << program.out();
  for (const char* field : {"ndi_on_program", "ndi_on_preview", "ndi_sent_fps", "ndi_skipped_fps"}) {
    EXPECT_TRUE(has(program.out(), field)) << field;
  }
  program.signal(SIGINT);
  EXPECT_EQ(program.wait(), 0);
}

TEST_F(RealNdi, ServeGoesOnSendingBesideAStuckRecording) {
  // The pipe stays open, and nobody reads it.
  const TempFolder folder;
  ASSERT_EQ(mkfifo((folder / "pipe").c_str(), 0600), 0);
  Process program({"bash", "-c", R"(exec "$@" 1<>"$0")", folder / "pipe", PROGRAM, "serve", "--backend",
                   "demo", "--insecure", "--listen", ":0", "--ndi", name, "--record", "-"});
  NdiReceiver receiver(source_name_of(program));
  int frames = 0;
  EXPECT_TRUE(receiver.receive(kTimeout, [&](const ndi::VideoFrame& /*frame*/) { return ++frames == 60; }));
  program.signal(SIGTERM);
  EXPECT_EQ(program.wait(), 1) << "the recording was lost: " << program.err();
}

}  // namespace
}  // namespace framewire::test
