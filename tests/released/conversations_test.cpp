// server.rfb and viewer.rfb hold all that the programs of release 973ef9f said to each other, without TLS,
// while a page of 192x128 pixels scrolled and a photo appeared on it.
#include <zlib.h>

#include "codec/mirror.hpp"
#include "feed/mailbox.hpp"
#include "framewire/server.hpp"
#include "net/playback.hpp"
#include "net/tcp.hpp"
#include "receiver/client.hpp"
#include "receiver/login.hpp"
#include "support/canvas.hpp"
#include "support/environment.hpp"

namespace framewire::test {
namespace {

constexpr Size kRecordedSize{192, 128};
// Of the red, green and blue bytes of a screenshot of the server's display.
constexpr uLong kLastPictureCrc = 0xf62cae85;

std::string recording(const char* name) {
  return read_file(std::filesystem::path(RELEASES_FOLDER) / "973ef9f" / name);
}

uLong crc_of(ImageView picture) {
  ByteWriter colours;
  for_each_piece(picture.bounds(), {1, 1}, [&](Rect at) {
    const Pixel pixel = *picture.at(at.origin());
    colours.u8(pixel >> 16 & 0xff).u16(pixel & 0xffff);
  });
  return crc32(0, colours.span().data(), static_cast<uInt>(colours.size()));
}

// Like that release's viewer, it gives up on any other message than these.
void read_as_released_viewer(ReadBuffer& input, net::Connection& connection, Mirror& mirror) {
  constexpr int kUpdate = 0;
  constexpr int kEndOfContinuousUpdates = 150;
  constexpr int kFence = 248;
  const int type = input.u8();
  if (type == kEndOfContinuousUpdates) return;
  if (type == kFence) {
    input.drop(7);
    ASSERT_EQ(input.u8(), 0) << "the length of a fence";
    return connection.write(ByteWriter().u8(kFence).u32(0).u32(0x100).span());
  }
  ASSERT_EQ(type, kUpdate);
  ASSERT_EQ(input.read(16).text(16), std::string_view("\0\0\x01\0\0\0\0\0\xc0\0\x80"
                                                      "FWIR\x01",
                                                      16));
  mirror.apply(input.take(input.u32()));
}

TEST(Release973ef9f, ItsServerIsUnderstood) {
  Playback server(recording("server.rfb"), 777);
  const auto hub = std::make_shared<Hub>();
  Mailbox mailbox(hub);
  Workers workers(1);
  log_in_openly(net::HandshakeIo(server));
  EXPECT_THROW(Client(server, *hub, workers).run(), net::ConnectionClosed);

  const Picture last = mailbox.take().value().picture;
  EXPECT_EQ(last.pixels.size, kRecordedSize);
  EXPECT_EQ(crc_of(last.pixels), kLastPictureCrc);
  EXPECT_EQ(hub->state(), Status::State::kRunning);

  // That server would give up on a message that its own viewer did not send. Only the list of encodings grew.
  const std::string released = recording("viewer.rfb");
  constexpr std::size_t kBeforeEncodingsBytes = 36;
  constexpr std::size_t kAfterEncodingsBytes = 83;
  EXPECT_TRUE(server.heard.starts_with(released.substr(0, kBeforeEncodingsBytes)));
  EXPECT_TRUE(server.heard.ends_with(released.substr(released.size() - kAfterEncodingsBytes)));
}

TEST(Release973ef9f, ItsViewerIsServed) {
  const Image page = text_image({192, 300}, 1);
  const Image photo = photo_image(kRecordedSize, 2);
  // It must never learn of the sound.
  Canvas canvas(CanvasOptions{.sound = true});
  push(canvas, photo);
  const Server server(canvas, {.listen = "127.0.0.1:0", .web_port = {}, .insecure = true, .quality = 50});
  const auto connection = net::connect(net::parse_address(server.info().address));
  connection->write(ByteWriter().text(recording("viewer.rfb")).span());

  ReadBuffer input(*connection);
  input.set_timeout(kTimeout);
  constexpr std::size_t kGreetingBytes = 51;
  EXPECT_EQ(input.read(kGreetingBytes).text(kGreetingBytes),
            recording("server.rfb").substr(0, kGreetingBytes));
  Mirror mirror(kRecordedSize);
  for (const ImageView picture :
       {photo.view(), page.view().crop({0, 0, 192, 128}), page.view().crop({0, 9, 192, 128})}) {
    canvas.push_sound(Samples(480, {1, 2}));
    push(canvas, picture);
    while (!same_pixels(mirror.view(), picture)) {
      ASSERT_NO_FATAL_FAILURE(read_as_released_viewer(input, *connection, mirror));
    }
  }
}

}  // namespace
}  // namespace framewire::test
