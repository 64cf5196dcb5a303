// The C library. scripts/checks/python tries the rest of it, through Python.
#include <algorithm>
#include <span>
#include <thread>

#include "base/handle.hpp"
#include "base/text.hpp"
#include "framewire.h"
#include "support/messages.hpp"

namespace framewire::test {
namespace {

using OwnedFeed = Handle<fw_feed, fw_close_feed>;

OwnedFeed open_canvas() {
  const fw_canvas_options options{sizeof options, 0, 1};
  fw_feed* canvas = nullptr;
  EXPECT_EQ(fw_open_canvas(&options, &canvas, nullptr), FW_OK);
  return OwnedFeed(canvas);
}

TEST(C, AFrameOutlivesItsReaderAndFeedAndAReaderSeesTheEnd) {
  OwnedFeed canvas = open_canvas();
  const std::array<std::uint8_t, 6> rgb{1, 2, 3, 4, 5, 6};
  const fw_picture picture{rgb.data(), 6, 2, 1, FW_RGB};
  ASSERT_EQ(fw_push_picture(canvas.get(), &picture, nullptr, 0, nullptr), FW_OK);
  fw_frame_reader* reader = nullptr;
  ASSERT_EQ(fw_open_frame_reader(canvas.get(), &reader, nullptr), FW_OK);
  const fw_frame* frame = nullptr;
  ASSERT_EQ(fw_next_frame(reader, -1, nullptr, &frame, nullptr), FW_OK);
  canvas.reset();
  const fw_frame* none = frame;
  EXPECT_EQ(fw_next_frame(reader, -1, nullptr, &none, nullptr), FW_FEED_CLOSED);
  EXPECT_EQ(none, nullptr);
  fw_close_frame_reader(reader);

  std::array<std::uint8_t, 8> rgba{};
  EXPECT_EQ(fw_convert(&frame->picture, rgba.data(), 8, FW_RGBA, nullptr), FW_OK);
  EXPECT_EQ(rgba, (std::array<std::uint8_t, 8>{1, 2, 3, 255, 4, 5, 6, 255}));
  EXPECT_TRUE(frame->dirty_count == 1 && frame->dirty->width == 2 && frame->time_ns <= fw_now_ns());
  fw_release_frame(frame);
}

TEST(C, SoundArrivesAndAStopEndsTheWait) {
  const OwnedFeed canvas = open_canvas();
  fw_sound_reader* reader = nullptr;
  fw_stop* stop = nullptr;
  ASSERT_EQ(fw_open_sound_reader(canvas.get(), &reader, nullptr), FW_OK);
  ASSERT_EQ(fw_open_stop(&stop, nullptr), FW_OK);
  const std::array<std::int16_t, 4> levels{1, -1, 2, -2};
  ASSERT_EQ(fw_push_sound(canvas.get(), levels.data(), 2, nullptr), FW_OK);
  const fw_sound* sound = nullptr;
  ASSERT_EQ(fw_next_sound(reader, -1, stop, &sound, nullptr), FW_OK);
  EXPECT_TRUE(std::ranges::equal(std::span(sound->levels, 2 * sound->sample_count), levels));
  fw_release_sound(sound);
  {
    const std::jthread stopper(fw_request_stop, stop);
    EXPECT_EQ(fw_next_sound(reader, -1, stop, &sound, nullptr), FW_OK);
  }
  EXPECT_EQ(sound, nullptr);
  fw_close_stop(stop);
  fw_close_sound_reader(reader);
}

TEST(C, OptionsOfOlderAndNewerProgramsAreUnderstood) {
  struct {
    fw_canvas_options known{sizeof(fw_canvas_options) + sizeof(std::int64_t), 25};
    std::int64_t later = 0;
  } options;
  fw_message error{};
  const auto fps_with = [&](std::size_t size_bytes) {
    options.known.size_bytes = size_bytes;
    fw_feed* canvas = nullptr;
    fw_open_canvas(&options.known, &canvas, &error);
    return fw_feed_fps(OwnedFeed(canvas).get());
  };
  EXPECT_EQ(fps_with(sizeof(std::size_t)), 60);
  EXPECT_EQ(fps_with(sizeof options), 25);
  options.later = 1;
  EXPECT_TRUE(fps_with(sizeof options) == 0 && has(error.text, "does not know"));
  EXPECT_TRUE(fps_with(0) == 0 && has(error.text, "size_bytes"));
}

TEST(C, MistakesGetACodeAndALineThatIsWholeText) {
  fw_message error{};
  fw_feed* feed = nullptr;
  EXPECT_EQ(fw_open_capture(nullptr, nullptr, nullptr, &error), FW_BAD_OPTION);
  EXPECT_EQ(fw_push_picture(open_canvas().get(), nullptr, nullptr, 0, &error), FW_BAD_OPTION);
  const std::uint32_t pixel = 0;
  for (const fw_picture& picture :
       {fw_picture{nullptr, 4, 1, 1, FW_RGB},
        {reinterpret_cast<const std::uint8_t*>(&pixel), 4, 1, 1, 9},
        {reinterpret_cast<const std::uint8_t*>(&pixel), 4, INT32_MAX, INT32_MAX, FW_RGB}}) {
    EXPECT_EQ(fw_push_picture(open_canvas().get(), &picture, nullptr, 0, &error), FW_BAD_OPTION);
  }
  std::string name;
  for (int i = 0; i < 1000; ++i) name += "窓";
  const fw_capture_options options{.size_bytes = sizeof options, .backend = name.c_str()};
  EXPECT_EQ(fw_open_capture(&options, nullptr, &feed, &error), FW_BAD_OPTION);
  EXPECT_EQ(printable(error.text), error.text);
}

}  // namespace
}  // namespace framewire::test
