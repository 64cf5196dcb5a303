#include "framewire/ndi.hpp"

#include <atomic>
#include <cstring>
#include <thread>

#include "feed/mailbox.hpp"
#include "ndi/stand_in_ndi.hpp"
#include "os/shared_library.hpp"
#include "support/canvas.hpp"
#include "support/images.hpp"
#include "support/messages.hpp"

namespace framewire::test {
namespace {

struct Sent {
  std::shared_ptr<const Image> image;
  const Pixel* address = nullptr;
  std::pair<int, int> rate;
  std::int64_t timecode = 0;
  TimePoint time;
};

// Reads each frame by the offsets in NDI's headers, and reads its buffer again at the last moment that NDI
// may.
class NdiStandIn : public testing::Test, public NdiBehaviour {
 public:
  NdiStandIn() {
    reinterpret_cast<void (*)(NdiBehaviour*)>(SharedLibrary(STAND_IN_NDI).find("set_behaviour"))(this);
  }

  bool create(const char* name, bool clocked) override {
    EXPECT_FALSE(clocked);
    exists = std::string_view(name) != "taken";
    return exists;
  }

  void destroy() override {
    send(nullptr);
    exists = false;
  }

  void send(const void* frame) override {
    const std::lock_guard lock(mutex_);
    if (lent_) {
      EXPECT_TRUE(same_pixels(*std::exchange(lent_, std::nullopt), sent_.back().image->view()));
    }
    if (!frame) return;

    const auto field = [frame]<typename T>(int offset, T value) {
      std::memcpy(&value, static_cast<const char*>(frame) + offset, sizeof value);
      return value;
    };
    EXPECT_EQ(std::string(static_cast<const char*>(frame) + 8, 4), "BGRX");
    EXPECT_EQ(field(24, 0), 1) << "progressive";
    lent_ = {field(40, static_cast<const Pixel*>(nullptr)), field(48, 0) / 4, {field(0, 0), field(4, 0)}};
    EXPECT_GE(lent_->stride_px, lent_->size.width);
    const std::int64_t timecode = field(32, std::int64_t{0});
    EXPECT_TRUE(sent_.empty() || timecode > sent_.back().timecode);
    sent_.push_back({std::make_shared<Image>(copy_of(*lent_)),
                     lent_->data,
                     {field(12, 0), field(16, 0)},
                     timecode,
                     Clock::now()});
  }

  void send_audio(const void* frame) override {
    const auto field = [frame]<typename T>(int offset, T value) {
      std::memcpy(&value, static_cast<const char*>(frame) + offset, sizeof value);
      return value;
    };
    EXPECT_EQ(std::pair(field(0, 0), field(4, 0)), std::pair(48000, 2));
    EXPECT_EQ(std::string(static_cast<const char*>(frame) + 24, 4), "FLTp");
    const float* planes = field(32, static_cast<const float*>(nullptr));
    last_levels = {planes[field(8, 0) - 1], planes[field(40, 0) / 4]};
    sound_timecode = field(16, std::int64_t{0});
  }

  int connections(std::uint32_t timeout_ms) override {
    if (timeout_ms > 0) wait_until([this] { return receivers > 0; }, std::chrono::milliseconds(timeout_ms));
    ++polls;
    return receivers;
  }

  bool on_program() override { return tally; }

  std::vector<Sent> sent() const {
    const std::lock_guard lock(mutex_);
    return sent_;
  }
  bool comes_to_send(std::size_t count) const {
    return wait_until([&] { return sent().size() >= count; });
  }
  bool comes_to_show(ImageView image) const {
    return wait_until([&] { return !sent().empty() && same_pixels(sent().back().image->view(), image); });
  }
  void let_it_poll() const {
    ASSERT_TRUE(wait_until([this, until = polls + 3] { return polls >= until; }));
  }

  std::array<float, 2> last_levels{};
  std::atomic<std::int64_t> sound_timecode = 0;
  std::atomic<bool> exists = false;
  std::atomic<int> receivers = 1;
  std::atomic<bool> tally = false;
  std::atomic<int> polls = 0;
  const std::string folder = std::filesystem::path(STAND_IN_NDI).parent_path().string();

 private:
  ScopedVariable variable_{"NDI_RUNTIME_DIR_V6", folder};
  mutable std::mutex mutex_;
  std::optional<ImageView> lent_;
  std::vector<Sent> sent_;
};

TEST_F(NdiStandIn, SoundOfAPicturesTimeHasItsTimecode) {
  Canvas canvas(CanvasOptions{.sound = true});
  push(canvas, noise_image({64, 32}, 1));
  const TimePoint time = FrameReader(canvas).next(1s).value().time;
  {
    const NdiSender sender(canvas);
    ASSERT_TRUE(comes_to_send(1));
    ASSERT_TRUE(wait_until([&] { return hub_of(canvas)->sound().has_listeners(); }));
    canvas.push_sound(Samples(480, {16384, -8192}), time);
    ASSERT_TRUE(wait_until([&] { return sound_timecode != 0; }));
  }
  EXPECT_EQ(sound_timecode, sent().front().timecode);
  EXPECT_EQ(last_levels, (std::array{0.5F, -0.25F}));
}

TEST_F(NdiStandIn, LeavesTheSoundOutOnRequest) {
  Canvas canvas(CanvasOptions{.sound = true});
  const NdiSender sender(canvas, {.sound = false});
  // The thread for sound would have started before the first of these pictures was taken.
  for (std::uint32_t seed = 1; seed <= 10; ++seed) {
    const Image image = noise_image({64, 32}, seed);
    push(canvas, image);
    canvas.push_sound(Samples(480, {16384, -8192}), Clock::now());
    ASSERT_TRUE(comes_to_show(image.view()));
  }
  EXPECT_FALSE(hub_of(canvas)->sound().has_listeners());
  EXPECT_EQ(sound_timecode, 0);
}

TEST_F(NdiStandIn, TakesFramesOnlyWhileSomeoneReceives) {
  receivers = 0;
  Canvas canvas;
  const NdiSender sender(canvas);
  const Image image = noise_image({64, 48}, 1);
  push(canvas, image);
  let_it_poll();
  EXPECT_FALSE(hub_of(canvas)->demand().frames);
  EXPECT_TRUE(sent().empty());

  receivers = 1;
  ASSERT_TRUE(comes_to_show(image.view()));
  EXPECT_EQ(sent().front().address, Mailbox(hub_of(canvas)).take()->picture.pixels.data) << "it was copied";

  receivers = 0;
  ASSERT_TRUE(wait_until([&] { return !hub_of(canvas)->demand().frames; }));
  const std::size_t count = sent().size();
  push(canvas, noise_image({64, 48}, 2));
  let_it_poll();
  EXPECT_EQ(sent().size(), count);
}

TEST_F(NdiStandIn, UnusualSizesArriveIntactAndEven) {
  Canvas canvas(1000);
  const NdiSender sender(canvas);
  for (const Size size : {Size{300, 700}, Size{1366, 768}, Size{301, 701}, Size{3, 2}}) {
    const Image image = noise_image(size, 1);
    push(canvas, image);
    ASSERT_TRUE(comes_to_show(image.view().crop({0, 0, size.width / 2 * 2, size.height / 2 * 2}))) << size;
  }
  push(canvas, solid_image({1, 5}, 0x123456));
  EXPECT_TRUE(comes_to_show(solid_image({2, 4}, 0x123456).view()));
}

TEST_F(NdiStandIn, TurnsRowsThatRunUpwards) {
  Canvas canvas;
  const NdiSender sender(canvas);
  const auto image = std::make_shared<Image>(noise_image({20, 10}, 1));
  const ImageView flipped{image->view().row(9), -image->view().stride_px, image->size()};
  hub_of(canvas)->publish({.pixels = flipped, .lease = image, .time = Clock::now()}, {});
  EXPECT_TRUE(comes_to_show(flipped));
}

TEST_F(NdiStandIn, BuffersOutlastChangesResizesAndTheFeed) {
  auto canvas = std::make_unique<Canvas>(100);
  const NdiSender sender(*canvas);
  Random random(3);
  Size size{64, 48};
  ASSERT_TRUE(wait_until([&] {
    if (random.one_in(8)) size = {random.between(2, 200), random.between(2, 200)};
    if (random.one_in(8)) receivers = random.between(0, 2);
    for (int burst = 0; burst < 6; ++burst) push(*canvas, noise_image(size, random.bits()));
    return sent().size() >= 40;
  }));
  receivers = 1;
  ASSERT_TRUE(comes_to_send(sent().size() + 1));
  canvas.reset();
  EXPECT_TRUE(wait_until([&] { return !exists && sender.stats().receivers == 0; }));
}

TEST_F(NdiStandIn, KeepsToTheRateAndEndsOnTheNewestFrame) {
  Canvas canvas(29.97);
  const NdiSender sender(canvas);
  const TimePoint start = Clock::now();
  Image image;
  for (std::uint32_t seed = 0; sent().size() < 10; std::this_thread::sleep_for(2ms)) {
    // Two at once, so that some are skipped however seldom this thread gets to run.
    for (int burst = 0; burst < 2; ++burst) push(canvas, image = noise_image({32, 32}, ++seed));
  }
  ASSERT_TRUE(comes_to_show(image.view()));
  const std::vector<Sent> frames = sent();
  EXPECT_LE(frames.size(), to_seconds(frames.back().time - start) * 29.97 + 2);
  EXPECT_EQ(frames.back().rate, std::pair(30000, 1001));
  EXPECT_GT(sender.stats().frames_skipped, 0U);
}

TEST_F(NdiStandIn, FollowsAChangeOfTheFeedsRate) {
  for (const bool constant_rate : {false, true}) {
    Canvas canvas(60);
    push(canvas, noise_image({8, 8}, 1));
    const NdiSender sender(canvas, {.constant_rate = constant_rate});
    for (const int fps : {60, 144, 30}) {
      hub_of(canvas)->set_fps(fps);
      if (!constant_rate) push(canvas, noise_image({8, 8}, fps));
      EXPECT_TRUE(wait_until([&] { return !sent().empty() && sent().back().rate == std::pair(fps, 1); }))
          << fps;
    }
  }
}

TEST_F(NdiStandIn, ShowsThatItIsPausedAndEndsOnANoticeThatHidesThePicture) {
  const Image image = noise_image({320, 180}, 1);
  const Status paused{.state = Status::State::kPaused, .reason = "private", .code = ErrorCode::kScreenLocked};
  for (const bool constant_rate : {false, true}) {
    auto canvas = std::make_unique<Canvas>();
    auto sender = std::make_unique<NdiSender>(*canvas, NdiOptions{.constant_rate = constant_rate});
    hub_of(*canvas)->set_status(paused);
    ASSERT_TRUE(comes_to_show(Notice::of(paused).paint({}, {1280, 720}).view()));
    hub_of(*canvas)->set_status({.state = Status::State::kRunning});
    push(*canvas, image);
    ASSERT_TRUE(comes_to_show(image.view()));
    hub_of(*canvas)->set_status(paused);
    ASSERT_TRUE(comes_to_show(Notice::of(paused).paint(image.view(), image.size()).view()));
    hub_of(*canvas)->set_status({.state = Status::State::kRunning});
    ASSERT_TRUE(comes_to_show(image.view()));

    // Either may go first.
    if (constant_rate) {
      sender.reset();
    } else {
      canvas.reset();
    }
    ASSERT_TRUE(wait_until([&] { return !exists; }));
    EXPECT_TRUE(same_pixels(sent().back().image->view(), Notice::of_end().paint({}, image.size()).view()));
  }
}

TEST_F(NdiStandIn, TimecodesAreCaptureTimesSinceTheUnixEpoch) {
  Canvas canvas;
  const NdiSender sender(canvas);
  const auto image = std::make_shared<Image>(noise_image({8, 8}, 1));
  hub_of(canvas)->publish({.pixels = image->view(), .lease = image, .time = Clock::now() - 1000s}, {});
  ASSERT_TRUE(comes_to_send(1));
  const std::chrono::duration<double> now = std::chrono::system_clock::now().time_since_epoch();
  EXPECT_NEAR(static_cast<double>(sent().front().timecode) / 1e7, now.count() - 1000, 60);
}

TEST_F(NdiStandIn, RepeatsAStillPictureAfterASecondWithTheFeedsNewestRate) {
  Canvas canvas(144);
  push(canvas, noise_image({8, 8}, 1));
  const TimePoint start = Clock::now();
  const NdiSender sender(canvas);
  ASSERT_TRUE(comes_to_send(1));
  hub_of(canvas)->set_fps(30);
  ASSERT_TRUE(wait_until([&] { return sent().back().rate == std::pair(30, 1); }));
  EXPECT_GE(sent().at(1).time - start, 1s);
}

TEST_F(NdiStandIn, AFurtherReceiverGetsThePictureWithoutWaiting) {
  Canvas canvas(144);
  push(canvas, noise_image({8, 8}, 1));
  const NdiSender sender(canvas);
  for (int count = 1; count <= 3; ++count) {
    receivers = count;
    let_it_poll();
    EXPECT_GE(std::ssize(sent()), count);
  }
  tally = true;
  EXPECT_TRUE(wait_until([&] { return sender.stats().on_program && sender.stats().receivers == 3; }));
}

TEST_F(NdiStandIn, AConstantRateGoesOnThroughStillness) {
  Canvas canvas(200);
  push(canvas, noise_image({8, 8}, 1));
  const TimePoint start = Clock::now();
  const NdiSender sender(canvas, {.constant_rate = true});
  ASSERT_TRUE(comes_to_send(100));
  EXPECT_GE(sent()[99].time - start, 99 * 5ms);
  const Image next = noise_image({8, 8}, 2);
  push(canvas, next);
  EXPECT_TRUE(comes_to_show(next.view()));
}

TEST_F(NdiStandIn, RefusesBadAndTakenNames) {
  const Canvas canvas;
  for (const std::string& name :
       {std::string(), std::string("a\nb"), std::string("\xff"), std::string(181, 'x')}) {
    EXPECT_THROW(NdiSender(canvas, {.name = name}), UsageError);
  }
  EXPECT_TRUE(has(message_of([&] { return NdiSender(canvas, {.name = "taken"}); }), "choose another"));
}

TEST_F(NdiStandIn, LooksInVersion5sFolderToo) {
  const TempFolder empty;
  const ScopedVariable v6("NDI_RUNTIME_DIR_V6", empty.path().string());
  const ScopedVariable v5("NDI_RUNTIME_DIR_V5", folder);
  const Canvas canvas;
  EXPECT_EQ(NdiSender(canvas).source_name(), "STAND-IN (source)");
}

TEST_F(NdiStandIn, ADamagedRuntimeIsNamedWithWhereToGetOne) {
  const TempFolder damaged;
  write_file(damaged / std::filesystem::path(STAND_IN_NDI).filename(), "not a library");
  const ScopedVariable v6("NDI_RUNTIME_DIR_V6", damaged.path().string());
  const Canvas canvas;
  const std::string message = message_of([&] { return NdiSender(canvas); });
  EXPECT_TRUE(has(message, damaged.path().string()) && has(message, "https://ndi.video")) << message;
}

}  // namespace
}  // namespace framewire::test
