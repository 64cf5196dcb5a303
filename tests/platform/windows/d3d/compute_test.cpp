// The compute passes, held to the CPU's results.

#include "codec/encoder.hpp"
#include "codec/mirror.hpp"
#include "platform/windows/d3d/compute/self_check.hpp"
#include "platform/windows/fixture.hpp"

namespace framewire::test {
namespace {

AnalysisRequest everything_at(int step, Size size) {
  return {.motion_step = step, .motion_area = rect_of(size), .yuv = true};
}

Image any_picture(Size size, Random& random) {
  const std::array makers{noise_image, photo_image, text_image, solid_image};
  return makers.at(random.between(0, 3))(size, random.bits());
}

// A real device, on which each picture of one size is analysed against the one before.
class ComputePasses : public testing::Test {
 protected:
  void SetUp() override {
    ASSERT_TRUE(wait_until([&] { return gpu_.compute_shaders() != nullptr; }));
  }

  void start_with(ImageView picture) {
    texture_.emplace(gpu_, win32::TextureShape{picture.size});
    passes.emplace(gpu_, *gpu_.compute_shaders(), picture.size);
    analyse(picture, {});
  }

  Analysis& analyse(ImageView picture, const AnalysisRequest& request) {
    before_ = std::exchange(after_, copy_of(picture));
    readout_.unmap();
    gpu_.upload(picture, texture_->texture.Get(), {});
    passes->run(*texture_, cells_touched(picture.bounds(), kTileSide), request, readout_);
    win32::Waiter({}).wait_for(gpu_.flush(), Clock::now() + kTimeout);
    EXPECT_TRUE(wait_until([&] { return readout_.try_map(); }));
    return readout_.analysis();
  }

  std::string_view mismatch_for(ImageView picture, const AnalysisRequest& request) {
    const Analysis& analysis = analyse(picture, request);
    return win32::find_mismatch(analysis, before_.view(), picture, request);
  }

 private:
  SimulatedDesktop desktop_{"dxgi"};
  win32::Gpu gpu_{nullptr};
  win32::Readout readout_{gpu_};
  std::optional<win32::RenderTexture> texture_;
  Image before_;
  Image after_;

 protected:
  std::optional<win32::TilePasses> passes;
};

TEST_F(ComputePasses, GiveTheCpusBytesAtEveryStep) {
  constexpr Size kSize{75, 43};
  Random random(1);
  start_with(solid_image(kSize, 0).view());
  for (int step = kFinestStep; step <= kCoarsestStep; ++step) {
    Image picture = photo_image(kSize, random.bits());
    copy_pixels(noise_image(kSize, random.bits()).view(), picture.view(), random.rect_in(kSize));
    ASSERT_EQ(mismatch_for(picture.view(), everything_at(step, kSize)), "") << "step " << step;
  }
}

TEST_F(ComputePasses, GiveTheCpusBytesForAnySizeContentAndArea) {
  Random random(2);
  for (const Size size :
       {Size{1, 1}, {2, 3}, {63, 65}, {64, 64}, {129, 33}, {333, 130}, {1091, 9}, {7, 260}}) {
    Image picture = any_picture(size, random);
    start_with(picture.view());
    for (int round = 0; round < 6; ++round) {
      AnalysisRequest request = everything_at(random.between(kFinestStep, 40), size);
      if (round % 3 == 2) request.motion_area -= random.rect_in(size);
      copy_pixels(any_picture(size, random).view(), picture.view(),
                  round % 3 == 1 ? random.rect_in(size) : rect_of(size));
      ASSERT_EQ(mismatch_for(picture.view(), request), "") << size << ", round " << round;
    }
  }
}

// Each of these has all its energy in one frequency.
TEST_F(ComputePasses, GiveTheCpusBytesForTheHarshestPatterns) {
  constexpr Size kSize{128, 64};
  Image picture = solid_image(kSize, 0x808080);
  start_with(picture.view());
  for (const Pixel colour : {0xffffff, 0xff0000, 0x00ff00}) {
    for (const int side : {1, 2, 4, 8, 16}) {
      for_each_point(rect_of(kSize), [&](Point point) {
        *picture.view().at(point) =
            (point.x / side + point.y / side) % 2 == 0 ? colour : colour ^ kColourMask;
      });
      ASSERT_EQ(mismatch_for(picture.view(), everything_at(kFinestStep, kSize)), "") << colour << ' ' << side;
    }
  }
}

TEST_F(ComputePasses, FindEachChangeOfOneBit) {
  constexpr Size kSize{131, 70};
  Random random(3);
  Image picture = noise_image(kSize, 3);
  start_with(picture.view());
  std::vector<Point> places{{0, 0}, {63, 63}, {64, 64}, {130, 0}, {0, 69}, {130, 69}};
  while (places.size() < 32) places.push_back(random.rect_in(kSize).origin());
  for (int bit = 0; bit < 32; ++bit) {
    *picture.view().at(places[bit]) ^= 1U << bit;
    ASSERT_EQ(analyse(picture.view(), {}).changes.damage(), Region(rect_at(places[bit], {1, 1}))) << bit;
  }
  EXPECT_TRUE(analyse(picture.view(), {}).changes.damage().empty());
}

TEST_F(ComputePasses, TheCheckNoticesOneWrongPixel) {
  constexpr Size kSize{64, 64};
  const Image before = solid_image(kSize, 0);
  Image after = solid_image(kSize, 0x404040);
  start_with(before.view());
  const AnalysisRequest request = everything_at(kFinestStep, kSize);
  const Analysis& analysis = analyse(after.view(), request);
  *after.view().at({30, 30}) = 0xffffff;
  EXPECT_EQ(win32::find_mismatch(analysis, before.view(), after.view(), request), "coded video");
  EXPECT_EQ(win32::find_mismatch(analysis, after.view(), after.view(), request), "changes");
}

// What a viewer shows after an update of playing video.
Image seen_by_viewer(ImageView picture, const Region& dirty, const CodedTiles* coded) {
  SharedWork shared(1);
  ByteWriter bytes;
  const Job job{.picture = picture,
                .dirty = dirty,
                .video = dirty,
                .lossy = dirty,
                .step = kFinestStep,
                .coded_tiles = coded};
  EXPECT_EQ(codec::Encoder(shared).encode(job, bytes), dirty);
  Mirror mirror(picture.size);
  mirror.apply(bytes.span());
  return copy_of(mirror.view());
}

TEST_F(ComputePasses, TheEncoderPassesCodedTilesOnWithoutReadingPixels) {
  constexpr Size kSize{1144, 120};
  const Image black = solid_image(kSize, 0);
  const Image photo = photo_image(kSize, 4);
  start_with(black.view());
  const CodedTiles& coded = analyse(photo.view(), everything_at(kFinestStep, kSize)).coded_tiles;
  EXPECT_TRUE(same_pixels(seen_by_viewer(black.view(), rect_of(kSize), &coded).view(),
                          seen_by_viewer(photo.view(), rect_of(kSize), nullptr).view()));
}

TEST_F(ComputePasses, TheCpuCodesTilesThatArePaintedOverOrWereNotReadBack) {
  constexpr Size kSize{640, 128};
  Random random(5);
  start_with(solid_image(kSize, 0).view());
  passes->expect_coded_length(0);
  for (int round = 0; round < 6; ++round) {
    Image picture = (round % 2 == 0 ? noise_image : photo_image)(kSize, random.bits());
    Analysis& analysis = analyse(picture.view(), everything_at(kFinestStep, kSize));
    int coded_count = 0;
    for_each_tile(rect_of(kSize), kSize,
                  [&](Rect tile) { coded_count += analysis.coded_tiles.has(tile) ? 1 : 0; });
    EXPECT_GT(coded_count, 0);
    EXPECT_TRUE(round % 2 != 0 || coded_count < 20) << "the copy had room for noise";

    const Rect cursor = rect_at(random.rect_in(kSize).origin(), {1, 1});
    fill_pixels(picture.view().crop(cursor), 0xffffff);
    analysis.forget(cursor);
    const Region dirty = Region(rect_of(kSize)) - Rect{kTileSide * round, 0, kTileSide, kTileSide};
    ASSERT_TRUE(same_pixels(seen_by_viewer(picture.view(), dirty, &analysis.coded_tiles).view(),
                            seen_by_viewer(picture.view(), dirty, nullptr).view()))
        << "round " << round;
  }
}

}  // namespace
}  // namespace framewire::test
