#include "rfb/style.hpp"

#include <array>

#include "codec/motion.hpp"

namespace framewire::rfb {
namespace {

using enum Subsampling;

constexpr std::array kPixelEncodings{Encoding::kFramewire, Encoding::kTight, Encoding::kZrle, Encoding::kRaw};

// Whatever stands still becomes exact, so only the top level pays for full colour in what moves.
constexpr std::array<JpegSettings, 10> kQualityLevels{{{15, k420},
                                                       {30, k420},
                                                       {40, k420},
                                                       {50, k420},
                                                       {62, k420},
                                                       {75, k420},
                                                       {80, k420},
                                                       {86, k420},
                                                       {92, k420},
                                                       {100, k444}}};
// In the order of their numbers. The last two ask for less colour than all decoders know.
constexpr std::array kSubsamplings{k444, k420, k422, kGrey, k420, k420};
constexpr int kLowestForcedQuality = 20;

// Viewers ask for up to this much by default.
constexpr int kHighestLanLevel = 2;
// Beyond this, zlib takes several times as long for a few percent.
constexpr int kHighestZlibLevel = 6;

// The first wish among the `count` numbers from `lowest`, counted from there.
std::optional<int> wish_in(const SetEncodings& wishes, Encoding lowest, int count) {
  for (const Encoding wish : wishes.encodings) {
    const std::int64_t offset = static_cast<std::int64_t>(wish) - static_cast<std::int64_t>(lowest);
    if (offset >= 0 && offset < count) return static_cast<int>(offset);
  }
  return std::nullopt;
}

std::optional<JpegSettings> jpeg_asked_for(const SetEncodings& wishes) {
  const auto level = wish_in(wishes, Encoding::kQualityLevel0, kQualityLevels.size());
  const auto quality = wish_in(wishes, Encoding::kFineQuality0, 101);
  if (!level && !quality) return std::nullopt;

  JpegSettings jpeg = level ? kQualityLevels.at(*level) : JpegSettings{};
  if (quality) jpeg.quality = std::max(*quality, 1);
  if (const auto index = wish_in(wishes, Encoding::kSubsampling0, kSubsamplings.size())) {
    jpeg.subsampling = kSubsamplings.at(*index);
  }
  return jpeg;
}

}  // namespace

Style Style::asked_for(const SetEncodings& wishes, const PixelFormat& format) {
  Style style{.format = format};
  const auto known = std::ranges::find_first_of(wishes.encodings, kPixelEncodings);
  if (known != wishes.encodings.end()) style.encoding = *known;

  const int level = wish_in(wishes, Encoding::kCompressionLevel0, 10).value_or(1);
  style.zlib_level = std::clamp(level, 1, kHighestZlibLevel);
  // A viewer that gives up colours is short of bandwidth.
  style.stores_photos = level <= kHighestLanLevel && format.bits_per_pixel == 32;
  if (style.encoding == Encoding::kTight && format.bits_per_pixel > 8) style.jpeg = jpeg_asked_for(wishes);
  return style;
}

Style Style::at_step(int step) const {
  Style style = *this;
  if (step == 0) style.jpeg.reset();
  if (step <= kFinestStep) return style;

  style.stores_photos = false;
  if (style.jpeg) {
    // JPEG's quantisers grow in proportion to what the quality lacks of 100.
    style.jpeg->quality = std::min(style.jpeg->quality, std::max(100 - step, kLowestForcedQuality));
    style.jpeg->subsampling = std::max(style.jpeg->subsampling, k420);
  }
  return style;
}

Packing Style::packing() const {
  if (encoding == Encoding::kTight) return Packing::kTight;
  return encoding == Encoding::kZrle ? Packing::kZrle : Packing::kWhole;
}

void Style::write_key(ByteWriter& key) const {
  format.write(key.u32(static_cast<std::uint32_t>(encoding)).u8(zlib_level).u8(stores_photos ? 1 : 0));
  if (jpeg) key.u8(jpeg->quality).u8(static_cast<std::uint8_t>(jpeg->subsampling));
}

}  // namespace framewire::rfb
