// A feed, a server and receivers, over loopback.
#include <gmock/gmock.h>

#include <algorithm>
#include <array>
#include <thread>

#include "feed/hub.hpp"
#include "framewire/receiver.hpp"
#include "framewire/server.hpp"
#include "net/local_host.hpp"
#include "net/tcp.hpp"
#include "receiver/client.hpp"
#include "receiver/dialer.hpp"
#include "receiver/receiver_with_timeouts.hpp"
#include "rfb/client_messages.hpp"
#include "server/acceptor.hpp"
#include "support/canvas.hpp"
#include "support/environment.hpp"
#include "support/messages.hpp"
#include "support/random_desktop.hpp"

namespace framewire::test {
namespace {

using State = Status::State;
using testing::HasSubstr;

// Reads in small helpings with a nap between them, as a slow link delivers.
class SlowConnection : public net::Connection {
 public:
  SlowConnection(std::unique_ptr<net::Connection> inner, Duration nap)
      : inner_(std::move(inner)), nap_(nap) {}

  std::size_t read_some(std::span<std::uint8_t> buffer, TimePoint deadline) override {
    std::this_thread::sleep_for(nap_);
    return inner_->read_some(buffer.first(std::min<std::size_t>(buffer.size(), 20'000)), deadline);
  }
  void write(ByteSpan data) override { inner_->write(data); }
  void wake() override { inner_->wake(); }
  void close() override { inner_->close(); }
  std::string peer() const override { return inner_->peer(); }

 private:
  std::unique_ptr<net::Connection> inner_;
  Duration nap_;
};

class SlowViewer : public Feed {
 public:
  SlowViewer(const ReceiverOptions& options, Duration nap) : connection_(Dialer(options).dial({}), nap) {
    thread_ = std::jthread([this](const std::stop_token& stop) {
      const std::stop_callback hang_up(stop, [this] { connection_.close(); });
      Workers workers(1);
      EXPECT_THROW(Client(connection_, *hub_of(*this), workers).run(), net::ConnectionClosed);
    });
  }

 private:
  SlowConnection connection_;
  std::jthread thread_;
};

// Keeps a picture from a feed's moves and dirty rectangles alone.
class Watcher {
 public:
  explicit Watcher(const Feed& feed) : reader_(feed, {.moves = true}) {}

  bool update(std::chrono::milliseconds timeout) {
    const std::optional<Frame> frame = reader_.next(timeout);
    if (!frame) return false;
    if (picture_.size() != frame->size) picture_ = Image(frame->size);
    for (const Move& move : frame->moves) move_pixels(picture_.view(), move.from, move.to);
    copy_pixels(view_of(*frame), picture_.view(), Region(frame->dirty));
    moves += frame->moves.size();
    return true;
  }

  testing::AssertionResult settles_on(ImageView truth) {
    while (!same_pixels(view(), truth) && update(30s)) {
    }
    return same_pixels(view(), truth);
  }

  ImageView view() const { return picture_.view(); }

  std::size_t moves = 0;

 private:
  FrameReader reader_;
  Image picture_;
};

class StreamTest : public testing::Test {
 protected:
  void serve(int quality = ServerOptions::kAutoQuality, const std::string& address = "127.0.0.1:0") {
    server.reset();
    server.emplace(
        canvas,
        ServerOptions{
            .listen = address, .web_port = {}, .insecure = true, .quality = quality, .log = log.sink()});
    options = {.address = server->info().address, .insecure = true};
  }

  void show(ImageView picture) { push(canvas, picture); }

  LogBook log;
  Canvas canvas{144};
  std::optional<Server> server;
  ReceiverOptions options;
};

TEST_F(StreamTest, ViewersOfEverySpeedEndExact) {
  for (std::uint32_t seed = 0; seed < 4; ++seed) {
    RandomDesktop desktop(seed, {520, 400});
    Random random(seed);
    show(desktop.view());
    serve(seed % 2 == 0 ? ServerOptions::kAutoQuality : 30);
    const Receiver fast(options);
    const Receiver twin(options);
    const SlowViewer slow(options, 2ms);
    const SlowViewer slower(options, 11ms);
    Watcher watchers[] = {Watcher(fast), Watcher(twin), Watcher(slow), Watcher(slower)};

    for (int burst = 0; burst < 3; ++burst) {
      for (int frame = 0; frame < 25; ++frame) {
        random.one_in(25) ? desktop.resize() : void(desktop.change());
        show(desktop.view());
        watchers[random.between(0, 3)].update(3ms);
      }
      for (Watcher& watcher : watchers) ASSERT_TRUE(watcher.settles_on(desktop.view())) << "seed " << seed;
    }
    EXPECT_GT(server->stats().frames_skipped, 0U);
  }
}

TEST_F(StreamTest, AScrollIsSentAsACopy) {
  const Image page = text_image({640, 900}, 1);
  show(page.view().crop({0, 0, 640, 480}));
  serve();
  const Receiver receiver(options);
  Watcher watcher(receiver);
  ASSERT_TRUE(watcher.settles_on(page.view().crop({0, 0, 640, 480})));
  const std::uint64_t whole_bytes = receiver.stats().received_bytes;

  show(page.view().crop({0, 7, 640, 480}));
  ASSERT_TRUE(watcher.settles_on(page.view().crop({0, 7, 640, 480})));
  EXPECT_GT(watcher.moves, 0U);
  EXPECT_LT(receiver.stats().received_bytes - whole_bytes, whole_bytes / 10);
}

TEST_F(StreamTest, PhotosAreLossyFirstUnlessTheQualityIsExact) {
  for (const int quality : {ServerOptions::kAutoQuality, ServerOptions::kExactQuality}) {
    const Image photo = photo_image({640, 480}, 1);
    show(photo.view());
    serve(quality);
    // By hand, so that no refinement can overtake the first update.
    const auto connection = Dialer(options).dial({});
    ByteWriter requested;
    rfb::write(rfb::SetEncodings{{rfb::Encoding::kFramewire}}, requested);
    rfb::write(rfb::UpdateRequest{false, rect_of(photo.size())}, requested);
    connection->write(requested.span());

    ReadBuffer input(*connection);
    EXPECT_EQ(input.read(20).text(20),
              std::string_view("\x02\x80\x01\xe0\x20\x18\0\x01\0\xff\0\xff\0\xff\x10\x08\0\0\0\0", 20));
    const std::size_t name_bytes = input.read(4).u32();
    EXPECT_EQ(input.read(name_bytes).text(name_bytes), net::host_name());
    EXPECT_EQ(input.read(17).text(17), std::string_view("\0\0\0\x01\0\0\0\0\x02\x80\x01\xe0"
                                                        "FWIR\x01",
                                                        17));
    const codec::Update update = codec::parse_update(input.take(input.read(4).u32()), photo.size());
    const bool lossy =
        std::ranges::count(update.paints, codec::Command::kMotion, &codec::Update::Paint::command) > 0;
    EXPECT_EQ(lossy, quality == ServerOptions::kAutoQuality);
  }
}

TEST_F(StreamTest, AViewerThatStopsReadingHoldsUpNobody) {
  constexpr Size kSize{1600, 1200};
  const Image pictures[] = {solid_image(kSize, 1), solid_image(kSize, 2), solid_image(kSize, 3)};
  show(pictures[0].view());
  serve();
  const auto stalled = Dialer(options).dial({});
  const Receiver receiver(options);
  Watcher watcher(receiver);
  ByteWriter request;
  rfb::write(rfb::UpdateRequest{false, rect_of(kSize)}, request);
  for (int frame = 0; frame < 12; ++frame) {
    stalled->write(request.span());
    show(pictures[frame % 3].view());
    ASSERT_TRUE(watcher.settles_on(pictures[frame % 3].view()));
  }
  // Raw pictures of 7.7 MB each: it was stuck in one of the first, with no queue behind it.
  EXPECT_LT(server->stats().bytes_sent, 24'000'000U);
  server.reset();
}

TEST_F(StreamTest, AMalformedStreamClosesOnlyItsOwnConnection) {
  const Image picture = text_image({64, 64}, 1);
  show(picture.view());
  serve();
  const Receiver receiver(options);
  const auto rude = Dialer(options).dial({});
  rude->write(ByteWriter().u8(99).span());
  EXPECT_TRUE(log.comes_to_say("unknown message type 99"));
  EXPECT_TRUE(Watcher(receiver).settles_on(picture.view()));
  EXPECT_TRUE(wait_until([&] { return server->stats().viewers == 1; }));
}

TEST_F(StreamTest, TheViewerHearsOfPausesEvenBeforeTheFirstPicture) {
  hub_of(canvas)->set_status({State::kPaused, "dxgi", "unlock DISPLAY :0", ErrorCode::kScreenLocked});
  serve();
  const Receiver receiver(options);
  ASSERT_TRUE(wait_until([&] { return receiver.status().state == State::kPaused; }));
  EXPECT_EQ(receiver.status().reason, "the screen is locked")
      << "the presenter's advice stays with the presenter";

  const Image picture = text_image({100, 80}, 1);
  show(picture.view());
  EXPECT_TRUE(Watcher(receiver).settles_on(picture.view()));
  EXPECT_TRUE(wait_until([&] { return receiver.status().state == State::kRunning; }));
}

TEST_F(StreamTest, AResizeAtAnyMomentOfTheGreetingLosesNothing) {
  const Image small = text_image({100, 80}, 1);
  const Image large[] = {text_image({200, 160}, 2), text_image({200, 160}, 3)};
  serve();
  for (Duration delay = 0ms; delay < 16ms; delay += 1ms) {
    show(small.view());
    const SlowViewer viewer(options, 4ms);
    std::this_thread::sleep_for(delay);
    Watcher watcher(viewer);
    for (const Image& picture : large) {
      show(picture.view());
      ASSERT_TRUE(watcher.settles_on(picture.view()));
    }
  }
}

TEST_F(StreamTest, TheViewerReconnectsByItself) {
  show(text_image({100, 80}, 1).view());
  serve();
  const Receiver receiver(options);
  Watcher watcher(receiver);
  ASSERT_TRUE(watcher.update(30s));
  server.reset();
  ASSERT_TRUE(wait_until([&] { return receiver.status().reason.starts_with("reconnecting"); }));

  const Image picture = text_image({100, 80}, 2);
  show(picture.view());
  serve(ServerOptions::kAutoQuality, options.address);
  EXPECT_TRUE(watcher.settles_on(picture.view()));
}

TEST_F(StreamTest, TheViewerLearnsTheRateTheCauseOfAPauseAndTheEnd) {
  show(text_image({100, 80}, 1).view());
  serve();
  const Receiver receiver(options);
  const auto comes_to = [&](State state, ErrorCode code) {
    return wait_until([&] { return receiver.status().state == state && receiver.status().code == code; });
  };
  EXPECT_TRUE(comes_to(State::kRunning, ErrorCode::kNone));
  EXPECT_EQ(receiver.fps(), 144);
  hub_of(canvas)->set_fps(59.94);
  EXPECT_TRUE(wait_until([&] { return receiver.fps() == 59.94; }));

  hub_of(canvas)->set_status({State::kPaused, "dxgi", "locked", ErrorCode::kScreenLocked});
  EXPECT_TRUE(comes_to(State::kPaused, ErrorCode::kScreenLocked));
  hub_of(canvas)->set_status({State::kRunning, "dxgi"});
  EXPECT_TRUE(comes_to(State::kRunning, ErrorCode::kNone));
  server.reset();
  EXPECT_TRUE(comes_to(State::kPaused, ErrorCode::kShareEnded));
}

TEST_F(StreamTest, AFrameKeepsTheTimeOfItsCapture) {
  const auto picture = std::make_shared<Image>(text_image({100, 80}, 1));
  const TimePoint captured = Clock::now() - 20s;
  hub_of(canvas)->publish({.pixels = picture->view(), .lease = picture, .time = captured}, {});
  serve();
  const Receiver receiver(options);
  const Frame frame = FrameReader(receiver).next(30s).value();
  EXPECT_GT(frame.time, captured - 1ms);
  EXPECT_LT(frame.time, captured + 10s);
}

TEST_F(StreamTest, PicturesAreDecodedIntoTheCallersMemory) {
  const Image picture = text_image({100, 80}, 1);
  show(picture.view());
  serve();
  constexpr std::ptrdiff_t kStrideBytes = 1000;
  options.allocate = [](Size size) {
    const auto memory = std::make_shared<std::vector<std::uint8_t>>(kStrideBytes * size.height);
    return PixelMemory{{memory, memory->data()}, kStrideBytes};
  };
  const Receiver receiver(options);
  const Frame frame = FrameReader(receiver).next(30s).value();
  EXPECT_EQ(frame.stride_bytes, kStrideBytes);
  EXPECT_TRUE(same_pixels(view_of(frame), picture.view()));
}

// Another server: it says these bytes after a ServerInit for 2x2 pixels, and then listens. It says
// `whole_picture` whenever the viewer asks for that.
class ForeignServer {
 public:
  explicit ForeignServer(const ByteWriter& script, ByteSpan whole_picture = {})
      : acceptor_({.listen = "127.0.0.1:0", .web_port = {}, .insecure = true},
                  [&script, whole_picture](net::Connection& viewer, access::Seat&) {
                    ByteWriter init;
                    rfb::PixelFormat().write(init.u16(2).u16(2));
                    viewer.write(init.u32(0).bytes(script.span()).span());
                    for (;;) {
                      await_request_for_whole_picture(viewer);
                      viewer.write(whole_picture);
                    }
                  }) {}

  ReceiverOptions options() const { return {.address = acceptor_.info().address, .insecure = true}; }

 private:
  static void await_request_for_whole_picture(net::Connection& viewer) {
    ByteWriter request;
    rfb::write(rfb::UpdateRequest{false, {0, 0, 2, 2}}, request);
    for (std::vector<std::uint8_t> heard; std::ranges::search(heard, request.span()).empty();) {
      std::array<std::uint8_t, 1> byte{};
      if (viewer.read_some(byte, kNever) == 1) heard.push_back(byte[0]);
    }
  }

  Acceptor acceptor_;
};

ByteWriter update_of(Rect rect, std::uint32_t encoding) {
  ByteWriter bytes;
  write_rect(bytes.u32(1), rect).u32(encoding);
  return bytes;
}

TEST(Receiver, ShowsRawAndCopyRectFromOtherServers) {
  ByteWriter script = update_of({0, 0, 1, 1}, 0);
  script.u32(0x33221100).u8(2).u32(3 << 24).u32(2).text("hi").bytes(update_of({1, 1, 1, 1}, 1).span()).u32(0);
  const ByteWriter nothing;
  const ForeignServer server(nothing, script.span());
  const Receiver receiver(server.options());
  // Without a reader, the receiver drops its picture, and so must ask for it again.
  ASSERT_TRUE(wait_until(
      [&] { return receiver.stats().frames > 0 && !hub_of(receiver)->is_running_with_picture(); }));
  Image expected = solid_image({2, 2}, 0);
  *expected.view().at({0, 0}) = *expected.view().at({1, 1}) = 0x112233;
  EXPECT_TRUE(Watcher(receiver).settles_on(expected.view()));
}

TEST(Receiver, SkipsUnknownMessagesAndFieldsAndNoticesSilence) {
  ByteWriter script;
  rfb::write_extension(rfb::Hello{}, script);
  script.u8(70).u16(999).u32(3).text("abc");
  script.u8(70).u16(4).u32(6).u32(75'000).text("++");
  script.bytes(update_of({0, 0, 1, 1}, 0).u32(0).span());
  const ForeignServer server(script);
  LogBook log;
  ReceiverOptions options = server.options();
  options.log = log.sink();
  const ReceiverWithTimeouts receiver(options, {.silence = 50ms});
  EXPECT_TRUE(log.comes_to_say("silent")) << log.text();
  EXPECT_TRUE(wait_until([&] { return receiver.stats().frames > 1; })) << "it dials again";
  EXPECT_EQ(receiver.fps(), 75);
}

TEST(Receiver, AStopEndsTheWaitForAServerThatSaysNothing) {
  net::Listener mute({"127.0.0.1", 0});
  std::stop_source stop;
  std::unique_ptr<net::Connection> accepted;
  const std::jthread stopper([&] {
    accepted = mute.accept();
    stop.request_stop();
  });
  const ReceiverOptions options{.address = mute.address().text(), .insecure = true};
  EXPECT_EQ(code_of([&] { Receiver(options, stop.get_token()); }), ErrorCode::kCancelled);
}

TEST(RemoteClock, KeepsTheSpacingOfCapturesThroughJitter) {
  RemoteClock clock;
  Random random(1);
  const TimePoint start = TimePoint{} + 5h;
  for (int frame = 0; frame < 200; ++frame) {
    const Duration captured = frame * 7ms;
    const Duration age = random.between(0, 3000) * 1us;
    const Duration jitter = frame % 10 == 0 ? 0us : random.between(0, 5000) * 1us;
    const rfb::CaptureTime message{static_cast<std::uint64_t>((captured + 1h) / 1us),
                                   static_cast<std::uint32_t>(age / 1us)};
    const TimePoint local = clock.to_local(message, start + captured + age + jitter);
    ASSERT_LT(std::chrono::abs(local - (start + captured)), 100us) << frame;
  }
}

TEST(UpdateJoiner, HoldsNoMoreThanAnUpdateOfItsScreenCanTake) {
  constexpr Size kScreen{320, 200};
  constexpr Size kLarger{1280, 720};
  constexpr std::uint32_t kPrivate = 0x46574952;
  const auto bytes_taken = [&](const ByteWriter& start, std::size_t part_bytes) {
    UpdateJoiner joiner;
    // A byte at a time, so that no header is whole in its part.
    for (std::size_t at = 0; at < start.size(); ++at)
      joiner.add({false, start.span().subspan(at, 1)}, kScreen);
    const std::vector<std::uint8_t> part(part_bytes);
    std::size_t taken = 0;
    while (taken < 8'000'000 && code_of([&] { joiner.add({false, part}, kScreen); }) == ErrorCode::kNone)
      taken += part_bytes;
    return static_cast<double>(taken);
  };
  for (const std::size_t part_bytes : {7, 16'000, 1'000'000}) {
    const auto expect_limit = [&](const ByteWriter& start, Size size) {
      EXPECT_NEAR(bytes_taken(start, part_bytes), static_cast<double>(codec::max_update_bytes(size)),
                  static_cast<double>(part_bytes + 21));
    };
    expect_limit({}, kScreen);
    expect_limit(update_of(rect_of(kLarger), 0), kScreen);
    expect_limit(update_of({0, 0, 0xffff, 0xffff}, kPrivate), kScreen);
    expect_limit(update_of(rect_of(kLarger), kPrivate), kLarger);
  }
}

TEST(Receiver, NamesWhatAServerDidWrong) {
  const auto expect_reason = [](const ByteWriter& script, const char* reason) {
    const ForeignServer server(script);
    const Receiver receiver(server.options());
    ASSERT_TRUE(wait_until([&] { return receiver.status().state == State::kPaused; })) << reason;
    EXPECT_THAT(receiver.status().reason, HasSubstr(reason));
  };
  constexpr std::uint32_t kPrivate = 0x46574952;
  expect_reason(ByteWriter().u8(77), "unknown message type 77");
  expect_reason(update_of({1, 1, 2, 2}, 0), "outside the picture");
  expect_reason(update_of({0, 0, 2, 2}, 7), "not offered");
  expect_reason(update_of({0, 0, 2, 2}, kPrivate).u8(2).u32(0), "version");
  expect_reason(update_of({0, 0, 2, 2}, kPrivate).u8(1).u32(0xffffffff), "too long");
  expect_reason(update_of({0, 0, 16384, 16384}, kPrivate).u8(1).u32(0), "16384x16384");
  ByteWriter endless;
  const std::vector<std::uint8_t> part(600'000);
  for (int count = 0; count < 2; ++count) rfb::write_extension(rfb::UpdatePart{false, part}, endless);
  expect_reason(endless, "too long");
}

}  // namespace
}  // namespace framewire::test
