#include "platform/linux/portal/reception.hpp"

#include <spa/param/video/raw.h>

#include <array>

#include "support/images.hpp"

namespace framewire::test {
namespace {

constexpr Size kSize{40, 30};

struct CursorMeta {
  spa_meta_cursor cursor{};
  spa_meta_bitmap bitmap{SPA_VIDEO_FORMAT_RGBA, {1, 2}, 8, sizeof(spa_meta_bitmap)};
  std::array<std::uint32_t, 4> pixels{0x80000040, 0xdeadbeef, 0xff102030, 0xdeadbeef};
};

// The buffer that a test changes and then adds, again and again.
class PipeWireBuffers : public testing::Test {
 protected:
  PipeWireBuffers() {
    reception_.set_format(kSize, {});
    add();
    EXPECT_EQ(reception_.take_damage(), Region(rect_of(kSize)));
  }

  bool add(Rect damage = {}) {
    ++header_.seq;
    damage_[0].region = region_of(damage);
    std::array<spa_meta, 5> metas{{{SPA_META_Header, sizeof header_, &header_},
                                   {SPA_META_VideoDamage, sizeof damage_, damage_.data()},
                                   {SPA_META_VideoCrop, sizeof crop_, &crop_},
                                   {SPA_META_VideoTransform, sizeof transform_, &transform_},
                                   {SPA_META_Cursor, sizeof cursor_, &cursor_}}};
    spa_data data{.maxsize = 4 * 48 * 31, .data = memory_.view().data, .chunk = &chunk_};
    return reception_.add({metas.size(), 1, metas.data(), &data});
  }

  static spa_region region_of(Rect rect) {
    return {{rect.x, rect.y},
            {static_cast<std::uint32_t>(rect.width), static_cast<std::uint32_t>(rect.height)}};
  }

  Image picture() {
    Image image(reception_.picture_size().value());
    reception_.draw(rect_of(image.size()), {}, image.view());
    return image;
  }

  Image memory_ = noise_image({48, 31}, 1);
  spa_chunk chunk_{.offset = 4 * 48, .size = 4 * 48 * 30, .stride = 4 * 48};
  spa_meta_header header_{};
  std::array<spa_meta_region, 2> damage_{};
  spa_meta_region crop_{};
  spa_meta_videotransform transform_{};
  CursorMeta cursor_;
  portal::Reception reception_;
};

TEST_F(PipeWireBuffers, DamageAddsUpAndAGapMeansEverything) {
  add({1, 2, 3, 4});
  add({30, 20, 99, 99});
  EXPECT_EQ(reception_.take_damage(), Region({1, 2, 3, 4}) | Rect({30, 20, 10, 10}));
  ++header_.seq;
  add({1, 2, 3, 4});
  EXPECT_EQ(reception_.take_damage(), Region(rect_of(kSize)));
}

TEST_F(PipeWireBuffers, WhatAnEmptyBufferAnnouncedComesWithTheNextPicture) {
  chunk_.flags = SPA_CHUNK_FLAG_CORRUPTED;
  EXPECT_FALSE(add({1, 2, 3, 4}));
  EXPECT_TRUE(reception_.take_damage().empty());
  chunk_.flags = 0;
  EXPECT_TRUE(add({9, 9, 1, 1}));
  EXPECT_EQ(reception_.take_damage(), Region({1, 2, 3, 4}) | Rect({9, 9, 1, 1}));
}

TEST_F(PipeWireBuffers, ThePictureOutlastsItsBuffer) {
  crop_.region = region_of({5, 6, 20, 10});
  for (const Rect change : {Rect{0, 0, 40, 30}, Rect{7, 8, 3, 3}, Rect{20, 2, 9, 9}}) {
    copy_pixels(noise_image(change.size(), change.x).view(), memory_.view().crop(translated(change, {0, 1})));
    chunk_.size = 1;
    ASSERT_TRUE(add({1, 1, 1, 1}));  // The damage is wrong.
    chunk_.size = 0;
    ASSERT_FALSE(add());
    const Image sent = std::exchange(memory_, solid_image(memory_.size(), 0));
    EXPECT_TRUE(same_pixels(picture().view(), sent.view().crop({5, 7, 20, 10})));
    memory_ = copy_of(sent.view());
  }
}

TEST_F(PipeWireBuffers, OffsetStrideCropAndTransformAreHonoured) {
  EXPECT_TRUE(same_pixels(picture().view(), memory_.view().crop({0, 1, 40, 30})));
  crop_.region = region_of({5, 6, 20, 10});
  add({5, 6, 1, 1});
  EXPECT_TRUE(same_pixels(picture().view(), memory_.view().crop({5, 7, 20, 10})));
  EXPECT_EQ(reception_.take_damage(), Region({0, 0, 20, 10}));

  transform_.transform = SPA_META_TRANSFORMATION_90;
  add({5, 6, 1, 1});
  EXPECT_EQ(reception_.take_damage(), Region({0, 0, 10, 20}));
  add({5, 6, 1, 1});
  EXPECT_EQ(reception_.take_damage(), Region({9, 0, 1, 1}));
  EXPECT_EQ(*picture().view().at({9, 0}), *memory_.view().at({5, 7}));
}

TEST_F(PipeWireBuffers, TheCursorKeepsItsShapeUntilAnotherComes) {
  chunk_.size = 0;
  cursor_.cursor = {
      .id = 1, .position = {10, 20}, .hotspot = {0, 1}, .bitmap_offset = sizeof(spa_meta_cursor)};
  EXPECT_FALSE(add());
  const Cursor first = reception_.cursor();
  ASSERT_TRUE(first.shape);
  EXPECT_EQ(first.shape->pixels, (std::vector<std::uint32_t>{0x80400000, 0xff302010}));
  EXPECT_EQ(first.position, (Point{10, 19}));

  cursor_.cursor = {.id = 1, .position = {3, 4}};
  add();
  EXPECT_EQ(reception_.cursor(), (Cursor{first.shape, {3, 3}}));
  cursor_.cursor.id = 0;
  add();
  EXPECT_FALSE(reception_.cursor().shape);
}

// As Mutter tells of it: the shape is not sent again when the pointer returns from another monitor.
TEST_F(PipeWireBuffers, TheCursorLeavesHidesAndReturns) {
  const auto is_shown_after = [&](std::uint32_t id, bool with_bitmap) {
    cursor_.cursor = {.id = id, .bitmap_offset = with_bitmap ? std::uint32_t{sizeof(spa_meta_cursor)} : 0};
    add();
    return reception_.cursor().shape != nullptr;
  };
  EXPECT_TRUE(is_shown_after(1, true));
  EXPECT_FALSE(is_shown_after(0, false));
  EXPECT_TRUE(is_shown_after(1, false));
  reception_.set_format(kSize, {});
  EXPECT_TRUE(is_shown_after(1, false));

  const spa_meta_bitmap visible = std::exchange(cursor_.bitmap, {});
  EXPECT_FALSE(is_shown_after(1, true));
  EXPECT_FALSE(is_shown_after(1, false)) << "a game has hidden it, and the mouse moves";
  cursor_.bitmap = visible;
  EXPECT_TRUE(is_shown_after(1, true));
}

TEST_F(PipeWireBuffers, NothingOutsideABufferIsRead) {
  for (const spa_chunk chunk :
       {spa_chunk{4 * 60, 1, 4 * 48}, spa_chunk{0, 1, 4 * 39}, spa_chunk{0, 1, -4 * 48},
        spa_chunk{0, 1, INT32_MAX}, spa_chunk{0xfffffffc, 1, 4 * 48}}) {
    chunk_ = chunk;
    EXPECT_FALSE(add()) << chunk.offset << ' ' << chunk.stride;
  }
  cursor_.cursor = {.id = 1, .bitmap_offset = sizeof(spa_meta_cursor)};
  for (const spa_rectangle size : {spa_rectangle{1, 3}, {3, 1}, {0, 0}, {1, 0}, {UINT32_MAX, UINT32_MAX}}) {
    cursor_.bitmap.size = size;
    add();
    EXPECT_FALSE(reception_.cursor().shape) << size.width << 'x' << size.height;
  }
}

}  // namespace
}  // namespace framewire::test
