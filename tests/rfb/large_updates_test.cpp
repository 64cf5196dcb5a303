// Updates that are too large to hold whole for each viewer.
#include <gtest/gtest.h>

#include <algorithm>
#include <list>

#include "rfb/jpeg.hpp"
#include "rfb/stage.hpp"

namespace framewire::test {
namespace {

constexpr Size kLargeScreen{2560, 1600};

Image noise_of(Size size) {
  Image image(size);
  Random random(1);
  for (int y = 0; y < size.height; ++y)
    std::generate_n(image.view().row(y), size.width, [&] { return random.bits(); });
  return image;
}

class LargeUpdate : public testing::TestWithParam<rfb::Encoding> {};

INSTANTIATE_TEST_SUITE_P(, LargeUpdate,
                         testing::Values(rfb::Encoding::kRaw, rfb::Encoding::kTight, rfb::Encoding::kZrle),
                         [](const auto& each) {
                           return "Encoding" + std::to_string(static_cast<int>(each.param));
                         });

TEST_P(LargeUpdate, OneRequestBringsOneWholePictureFromTopToBottom) {
  Image picture = text_image({1300, 900}, 1);
  copy_pixels(photo_image({700, 500}, 2).view(), picture.view().crop({300, 200, 700, 500}));
  Stage stage(picture.view());
  Visitor visitor(stage, {{GetParam()}});
  const auto headers = visitor.viewer.poll(false);
  EXPECT_TRUE(visitor.viewer.shows(picture.view()));
  EXPECT_TRUE(std::ranges::is_sorted(headers, {}, [](const auto& header) { return header.rect.bottom(); }));
  EXPECT_TRUE(contains(headers.back().rect, {1299, 899, 1, 1}));
}

// That is what the rest of an update shows once the screen has another size.
TEST(RepeatedRow, IsCodedAsThePictureThatItStandsFor) {
  constexpr Size kSize{512, 256};
  const std::vector<Pixel> row(kSize.width, 0x336699);
  ByteWriter repeated;
  ByteWriter whole;
  rfb::JpegWriter().write({row.data(), 0, kSize}, {.quality = 80}, repeated);
  rfb::JpegWriter().write(solid_image(kSize, row[0]).view(), {.quality = 80}, whole);
  EXPECT_TRUE(std::ranges::equal(repeated.span(), whole.span()));
}

TEST_P(LargeUpdate, ViewersThatStallHoldLittleAndEndExact) {
#ifdef __SANITIZE_THREAD__
  GTEST_SKIP() << "decoding takes so long that the server drops the viewers that wait for their turn";
#endif
  constexpr int kViewers = 5;  // more than the server keeps pictures for
  const Image page = noise_of({kLargeScreen.width, kLargeScreen.height + 8 * kViewers});
  const auto scrolled = [&](int step) { return page.view().crop(rect_at({0, 8 * step}, kLargeScreen)); };
  Stage stage(scrolled(0));
  std::list<Visitor> visitors;
  for (int step = 1; step <= kViewers; ++step) {
    Visitor& visitor = visitors.emplace_back(
        stage, rfb::SetEncodings{{GetParam(), rfb::Encoding::kCopyRect, rfb::Encoding::kDesktopSize}});
    visitor.viewer.send(rfb::UpdateRequest{false, rect_of(kLargeScreen)});
    ASSERT_TRUE(
        wait_until([&] { return stage.server().stats().frames_sent == static_cast<std::uint64_t>(step); }));
    // Its answer must not land in the middle of the update.
    visitor.viewer.send(rfb::Fence{rfb::kFenceRequest, "ping"});
    stage.show(scrolled(step));
  }
  // That includes what the OS holds.
  EXPECT_LT(stage.server().stats().bytes_sent, kViewers * 3 * static_cast<std::uint64_t>(area(kLargeScreen)));

  PlainViewer& first = visitors.front().viewer;
  first.read_update();
  EXPECT_TRUE(first.shows(scrolled(0))) << "its picture was kept for it";
  EXPECT_TRUE(becomes_exact(visitors.back().viewer, scrolled(kViewers)));

  const ImageView smaller = page.view().crop({0, 0, 300, 200});
  stage.show(smaller);
  for (Visitor& visitor : visitors) EXPECT_TRUE(becomes_exact(visitor.viewer, smaller));
}

}  // namespace
}  // namespace framewire::test
