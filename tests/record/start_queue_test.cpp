#include "record/start_queue.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <atomic>
#include <future>

#include "support/images.hpp"
#include "support/messages.hpp"

namespace framewire::test {
namespace {

constexpr Size kFrameSize{16, 16};

VideoFrame numbered_frame(std::int64_t number) {
  VideoFrame frame(kFrameSize);
  frame.update(noise_image(kFrameSize, static_cast<std::uint32_t>(number + 1)).view(), rect_of(kFrameSize));
  return frame;
}

// Expects each slot once, in order, with its own frame.
class CheckingSink final : public VideoSink {
 public:
  bool needs_every_slot() const override { return false; }
  bool write(const VideoFrame& frame, FrameRate /*rate*/, std::int64_t slot) override {
    if (slot == fails_at) throw Error("the disk is full");
    EXPECT_EQ(slot, frames);
    EXPECT_TRUE(std::ranges::equal(frame.bytes(), numbered_frame(slot).bytes()));
    last_thread = std::this_thread::get_id();
    ++frames;
    return true;
  }
  void finish() override {}
  std::uint64_t bytes_written() const override { return static_cast<std::uint64_t>(frames); }

  std::int64_t fails_at = -1;
  std::int64_t frames = 0;
  std::thread::id last_thread;
};

const std::size_t kFrameBytes = VideoFrame(kFrameSize).bytes().size();

TEST(StartQueue, HandsOnEveryFrameInOrderAndThenStepsAside) {
  StartQueue queue({}, 20 * kFrameBytes);
  auto owned = std::make_unique<CheckingSink>();
  const CheckingSink& sink = *owned;
  for (int slot = 0; slot < 100; ++slot) {
    if (slot == 10) queue.connect(std::move(owned));
    queue.write(numbered_frame(slot), {}, slot);
  }
  queue.finish();
  EXPECT_EQ(queue.bytes_written(), 100U);
  EXPECT_EQ(sink.last_thread, std::this_thread::get_id());
}

TEST(StartQueue, HoldsNoMoreThanItsLimitButAnyNumberOfRepeats) {
  std::stop_source abort;
  const auto fill = [&](std::size_t limit_frames, std::atomic<int>& offered) {
    return std::async(std::launch::async, [&abort, &offered, limit_frames] {
      StartQueue queue(abort.get_token(), limit_frames * kFrameBytes);
      for (int slot = 0; slot < 100; ++slot) queue.write(numbered_frame(0), {}, slot);
      while (!abort.stop_requested()) queue.write(numbered_frame(++offered), {}, 100);
      return code_of([&] { queue.finish(); });
    });
  };
  std::atomic<int> offered_to_small = 1;
  auto small_queue = fill(2, offered_to_small);
  EXPECT_TRUE(wait_until([&] { return offered_to_small >= 2; }));
  // A larger queue that starts now pauses twice on its way, where the small one would have gone on after one.
  std::atomic<int> offered_to_large = 1;
  auto large_queue = fill(6, offered_to_large);
  EXPECT_TRUE(wait_until([&] { return offered_to_large >= 6; }));
  EXPECT_EQ(offered_to_small, 2);
  abort.request_stop();
  EXPECT_EQ(small_queue.get(), ErrorCode::kCancelled);
  EXPECT_EQ(large_queue.get(), ErrorCode::kCancelled);
}

TEST(StartQueue, PassesAFailureOn) {
  StartQueue queue({});
  for (int slot = 0; slot < 5; ++slot) queue.write(numbered_frame(slot), {}, slot);
  auto sink = std::make_unique<CheckingSink>();
  sink->fails_at = 2;
  queue.connect(std::move(sink));
  EXPECT_EQ(message_of([&] { queue.finish(); }), "the disk is full");
}

}  // namespace
}  // namespace framewire::test
