#include <gtest/gtest.h>

#include <algorithm>

#include "change/change_finder.hpp"
#include "motion/motion.hpp"
#include "rfb/plain_viewer.hpp"
#include "server/encoder_set.hpp"
#include "support/random_desktop.hpp"

namespace framewire::test {
namespace {

using enum rfb::Encoding;
using rfb::PixelFormat;
using rfb::Subsampling;

// Gives back what was written.
class Loop final : public net::Connection {
 public:
  std::size_t read_some(std::span<std::uint8_t> buffer, TimePoint /*deadline*/) override {
    const ByteSpan rest = bytes.span().subspan(at);
    if (rest.empty()) throw net::ConnectionClosed("the update is cut short");
    const std::size_t count = std::min(rest.size(), buffer.size());
    std::ranges::copy(rest.first(count), buffer.begin());
    at += count;
    return count;
  }
  void write(ByteSpan data) override { bytes.bytes(data); }
  void wake() override {}
  void close() override {}
  std::string peer() const override { return "loop:1"; }

  ByteWriter bytes;
  std::size_t at = 0;
};

// A writer, and a viewer that reads all that it writes.
struct Pair {
  explicit Pair(SharedWork& shared) : writer(shared) {}

  void set_format(const PixelFormat& format) {
    writer.set_pixel_format(format);
    viewer.decoders().format = format;
  }
  Region send(const Job& job) {
    loop.bytes.clear();
    loop.at = 0;
    viewer.resize(job.picture.size);
    Region lossy = writer.encode(job, loop.bytes);
    headers = viewer.read_update();
    return lossy;
  }
  Region send_whole(ImageView picture, int step = kFinestStep) {
    return send({.picture = picture, .dirty = picture.bounds(), .step = step});
  }

  EncoderSet writer;
  Loop loop;
  PlainViewer viewer{loop};
  std::vector<PlainViewer::RectHeader> headers;
};

// Half of them have the usual eight bits a channel; the others any widths and gaps that fit.
PixelFormat random_format(Random& random) {
  const bool usual = random.one_in(2);
  const int bits = usual ? 32 : 8 << random.between(0, 2);
  PixelFormat format{.bits_per_pixel = static_cast<std::uint8_t>(bits),
                     .depth = static_cast<std::uint8_t>(bits < 32 || random.one_in(3) ? bits : 24),
                     .big_endian = random.one_in(2)};
  int shift = usual ? 8 * random.between(0, 1) : random.between(0, bits / 3);
  for (int i = 0; i < 3; ++i) {
    const int width = usual ? 8 : random.between(1, std::min(16, bits - shift - (2 - i)));
    format.channels.at(i) = {static_cast<std::uint16_t>((1 << width) - 1), static_cast<std::uint8_t>(shift)};
    shift += width;
  }
  for (int i = 2; i > 0; --i) std::swap(format.channels.at(i), format.channels.at(random.between(0, i)));
  return format;
}

rfb::SetEncodings random_wishes(Random& random) {
  rfb::SetEncodings requested{{random.one_in(5) ? kRaw : random.one_in(2) ? kTight : kZrle, kCopyRect}};
  if (!random.one_in(3)) requested.encodings.push_back(kQualityLevel0 + random.between(0, 9));
  if (random.one_in(2)) requested.encodings.push_back(kCompressionLevel0 + random.between(0, 9));
  return requested;
}

// Runs of a few colours, at the counts and lengths where the codings change.
Image runs_image(Size size, Random& random) {
  constexpr std::array kColours{1, 2, 3, 4, 5, 16, 17, 127, 128, 256, 257, 5000};
  constexpr std::array kLongestRuns{1, 2, 8, 600};
  const int colours = kColours.at(random.between(0, kColours.size() - 1));
  const int longest = kLongestRuns.at(random.between(0, kLongestRuns.size() - 1));
  Image image(size);
  Pixel colour = 0;
  int left = 0;
  for (int y = 0; y < size.height; ++y) {
    for (Pixel& pixel : std::span(image.view().row(y), size.width)) {
      if (left-- == 0) {
        colour = random.between(1, colours) * 0x3779b1U & kColourMask;
        left = random.between(0, longest - 1);
      }
      pixel = colour | random.bits() << 24;
    }
  }
  return image;
}

TEST(Encodings, EveryCodingIsExactInEveryFormat) {
  SharedWork shared;
  Pair pair(shared);
  Random random(1);
  for (int round = 0; round < 1200; ++round) {
    pair.set_format(random_format(random));
    pair.writer.set_encodings(random_wishes(random));
    const int longest = random.one_in(3) ? 5 : 100;
    const Image picture = runs_image({random.between(1, longest), random.between(1, longest)}, random);
    ASSERT_TRUE(pair.send_whole(picture.view(), 0).empty());
    ASSERT_TRUE(pair.viewer.shows(picture.view())) << "round " << round;
  }
  for (const char* coding :
       {"raw", "tight fill", "tight mono", "tight palette", "tight pixels", "tight short", "zrle fill",
        "zrle packed 1", "zrle packed 2", "zrle packed 4", "zrle palette runs", "zrle pixels", "zrle runs"}) {
    EXPECT_GT(pair.viewer.decoders().seen[coding], 0) << coding;
  }
}

// They share what they can, and change their minds at different times.
TEST(Encodings, ViewersOfAChangingDesktopAreExactButForWhatIsDeclaredLossy) {
  SharedWork shared(3);
  shared.set_viewers(3);
  std::array<Pair, 3> pairs{Pair(shared), Pair(shared), Pair(shared)};
  std::array<Region, 3> lossy;
  RandomDesktop desktop(2, {420, 330});
  Random random(2);
  ChangeFinder finder;
  for (std::uint64_t sequence = 1; sequence <= 90; ++sequence) {
    const Image before = copy_of(desktop.view());
    const Region damage = desktop.change();
    const Changes changes = finder.find({before.view(), desktop.view(), damage});
    const OrderedChanges ordered = in_order(changes);
    const PixelFormat format = random_format(random);
    const rfb::SetEncodings requested = random_wishes(random);
    const int step = random.one_in(4) ? 40 : kFinestStep;

    for (std::size_t i = 0; i < pairs.size(); ++i) {
      Job job{.picture = desktop.view(),
              .sequence = sequence,
              .moves = ordered.moves,
              .dirty = ordered.dirty,
              .video = ordered.dirty & random.rect_in(desktop.view().size),
              .step = step};
      if (sequence == 1 || random.one_in(5)) {
        pairs[i].set_format(format);
        job.dirty = desktop.view().bounds();
      }
      if (random.one_in(2)) pairs[i].writer.set_encodings(requested);
      for (const Move& move : job.moves)
        lossy[i] |= lossy[i].translated(move.to.origin() - move.from) & move.to;
      if (random.one_in(3)) job.refine = lossy[i] - job.dirty;
      const Region painted_lossily = pairs[i].send(job);
      ASSERT_TRUE((painted_lossily & job.refine).empty());
      lossy[i] = (lossy[i] - job.dirty - job.refine) | painted_lossily;

      Image expected = as_seen(desktop.view(), pairs[i].viewer.decoders().format);
      copy_pixels(pairs[i].viewer.view(), expected.view(), lossy[i]);
      ASSERT_TRUE(same_pixels(pairs[i].viewer.view(), expected.view())) << "picture " << sequence;
    }
  }
  for (const char* coding : {"copy", "tight jpeg", "zrle pixels"}) {
    EXPECT_GT(pairs[0].viewer.decoders().seen[coding], 0) << coding;
  }
}

class EncodingTest : public testing::Test {
 protected:
  SharedWork shared;
  Pair pair{shared};
  const Image photo = photo_image({320, 256}, 3);
};

TEST_F(EncodingTest, TheFirstKnownEncodingIsUsed) {
  constexpr auto kHextile = static_cast<rfb::Encoding>(5);
  const auto chosen = [&](const rfb::SetEncodings& requested) {
    pair.writer.set_encodings(requested);
    pair.send_whole(photo.view());
    return pair.headers.at(0).encoding;
  };
  EXPECT_EQ(chosen({{kCopyRect, kHextile, kZrle, kTight}}), kZrle);
  EXPECT_EQ(chosen({{kTight, kZrle, kRaw}}), kTight);
  EXPECT_EQ(chosen({{kRaw, kTight}}), kRaw);
  EXPECT_EQ(chosen({{kHextile}}), kRaw);
}

TEST_F(EncodingTest, JpegNeedsAWishForItAndTheUsersLeave) {
  pair.writer.set_encodings({{kTight}});
  EXPECT_TRUE(pair.send_whole(photo.view()).empty());
  pair.writer.set_encodings({{kTight, kQualityLevel0 + 8}});
  EXPECT_TRUE(pair.send_whole(photo.view(), 0).empty());
  EXPECT_TRUE(pair.send_whole(text_image(photo.size(), 1).view()).empty());
  EXPECT_EQ(pair.viewer.decoders().seen["tight jpeg"], 0);

  EXPECT_EQ(pair.send_whole(photo.view()), photo.view().bounds());
  EXPECT_EQ(pair.headers.size(), 1);
  EXPECT_GT(psnr_db(pair.viewer.view(), photo.view()), 38);
}

TEST_F(EncodingTest, JpegShrinksWithTheLevelAndWithTheLink) {
  const auto bytes = [&](int level, int step) {
    pair.writer.set_encodings({{kTight, kQualityLevel0 + level}});
    pair.send_whole(photo.view(), step);
    return pair.viewer.decoders().last_jpeg.size();
  };
  for (int level = 1; level <= 9; ++level) EXPECT_LT(bytes(level - 1, 8), bytes(level, 8)) << level;
  for (int step = 8; step <= 64; step *= 2) EXPECT_LT(bytes(9, 2 * step), bytes(9, step)) << step;
  EXPECT_EQ(bytes(0, 8), bytes(0, 128));
}

TEST(EncodingSettings, FineWishesOverrideTheLevel) {
  const auto jpeg = [](std::vector<rfb::Encoding> requested) {
    requested.push_back(kTight);
    return rfb::EncodingSettings::asked_for({requested}, {}).at_step(kFinestStep).jpeg;
  };
  using Settings = rfb::JpegSettings;
  EXPECT_EQ(jpeg({kQualityLevel0 + 9}), (Settings{100, Subsampling::k444}));
  EXPECT_EQ(jpeg({kQualityLevel0 + 9, kFineQuality0 + 33}), (Settings{33, Subsampling::k444}));
  EXPECT_EQ(jpeg({kSubsampling0, kQualityLevel0 + 8}), (Settings{92, Subsampling::k444}));
  EXPECT_EQ(jpeg({kFineQuality0, kSubsampling0 + 2}), (Settings{1, Subsampling::k422}));
  EXPECT_EQ(jpeg({kFineQuality0 + 100, kSubsampling0 + 3}), (Settings{100, Subsampling::kGrey}));
  EXPECT_EQ(jpeg({kSubsampling0 + 1, kFineQuality0 + 101, kQualityLevel0 + 10}), std::nullopt);
}

TEST_F(EncodingTest, RowsMayRunUpward) {
  const ImageView upward{photo.view().row(photo.size().height - 1), -photo.view().stride_px, photo.size()};
  pair.writer.set_encodings({{kTight, kQualityLevel0 + 8}});
  EXPECT_FALSE(pair.send_whole(upward).empty());
  EXPECT_GT(psnr_db(pair.viewer.view(), upward), 38);
}

TEST_F(EncodingTest, WideNoiseAtTheBestQualityFitsTight) {
  const Image noise = noise_image({4200, 260}, 4);
  pair.writer.set_encodings({{kTight, kQualityLevel0 + 9}});
  pair.send_whole(noise.view());
  EXPECT_GT(pair.viewer.decoders().seen["tight jpeg"], 0);
  EXPECT_TRUE(same_pixels(pair.viewer.view(), noise.view(), 8));
}

TEST_F(EncodingTest, ScatteredDamageNeverOverflowsTheCountOfRectangles) {
  // All rows share their memory, since only the count of tiles matters.
  const Image row = solid_image({kMaxSide, 1}, 0x336699);
  const ImageView picture{row.view().data, 0, {kMaxSide, 65 * kTileSide}};
  std::vector<Rect> dots;
  for_each_piece(picture.bounds(), {32, 32}, [&](Rect cell) { dots.push_back({cell.x, cell.y, 1, 1}); });
  ASSERT_GT(dots.size(), 65535);

  pair.writer.set_encodings({{kTight}});
  pair.writer.encode({.picture = picture, .dirty = Region(dots)}, pair.loop.bytes);
  constexpr std::size_t kFillBytes = 16;
  const std::size_t declared = ByteReader(pair.loop.bytes.span().subspan(2)).u16();
  EXPECT_EQ(pair.loop.bytes.size(), 4 + declared * kFillBytes);
}

}  // namespace
}  // namespace framewire::test
