#include "rfb/encoding_settings.hpp"

#include <algorithm>
#include <array>

#include "motion/step.hpp"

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
// The subsamplings in the order of their pseudo-encodings. The last two ask for 8 and 16 times less colour,
// which not all decoders know.
constexpr std::array kSubsamplings{k444, k420, k422, kGrey, k420, k420};
// A slow link lowers the JPEG quality no further than this.
constexpr int kLowestForcedQuality = 20;

// Viewers ask for up to this compression level by default, so only a higher one tells of a slow link.
constexpr int kHighestLanLevel = 2;
// Beyond this level, zlib takes several times as long for a few percent.
constexpr int kHighestZlibLevel = 6;

// Finds the first listed encoding among the `count` numbers from `lowest`, and returns its offset from
// `lowest`.
std::optional<int> requested_in(const SetEncodings& requested, Encoding lowest, int count) {
  for (const Encoding encoding : requested.encodings) {
    const std::int64_t offset = static_cast<std::int64_t>(encoding) - static_cast<std::int64_t>(lowest);
    if (offset >= 0 && offset < count) return static_cast<int>(offset);
  }
  return std::nullopt;
}

std::optional<JpegSettings> jpeg_asked_for(const SetEncodings& requested) {
  const auto level = requested_in(requested, Encoding::kQualityLevel0, kQualityLevels.size());
  const auto quality = requested_in(requested, Encoding::kFineQuality0, 101);
  if (!level && !quality) return std::nullopt;

  JpegSettings jpeg = level ? kQualityLevels.at(*level) : JpegSettings{};
  if (quality) jpeg.quality = std::max(*quality, 1);
  if (const auto index = requested_in(requested, Encoding::kSubsampling0, kSubsamplings.size())) {
    jpeg.subsampling = kSubsamplings.at(*index);
  }
  return jpeg;
}

}  // namespace

EncodingSettings EncodingSettings::asked_for(const SetEncodings& requested, const PixelFormat& format) {
  EncodingSettings settings{.format = format};
  const auto known = std::ranges::find_first_of(requested.encodings, kPixelEncodings);
  if (known != requested.encodings.end()) settings.encoding = *known;

  const int level = requested_in(requested, Encoding::kCompressionLevel0, 10).value_or(1);
  settings.zlib_level = std::clamp(level, 1, kHighestZlibLevel);
  // A viewer that gives up colours is short of bandwidth.
  settings.stores_photos = level <= kHighestLanLevel && format.bits_per_pixel == 32;
  if (settings.encoding == Encoding::kTight && format.bits_per_pixel > 8)
    settings.jpeg = jpeg_asked_for(requested);
  return settings;
}

EncodingSettings EncodingSettings::at_step(int step) const {
  EncodingSettings settings = *this;
  if (step == 0) settings.jpeg.reset();
  if (step <= kFinestStep) return settings;

  settings.stores_photos = false;
  if (settings.jpeg) {
    // JPEG's quantisers grow in proportion to what the quality lacks of 100.
    settings.jpeg->quality = std::min(settings.jpeg->quality, std::max(100 - step, kLowestForcedQuality));
    settings.jpeg->subsampling = std::max(settings.jpeg->subsampling, k420);
  }
  return settings;
}

Packing EncodingSettings::packing() const {
  if (encoding == Encoding::kTight) return Packing::kTight;
  return encoding == Encoding::kZrle ? Packing::kZrle : Packing::kWhole;
}

void EncodingSettings::write_key(ByteWriter& key) const {
  format.write(key.u32(static_cast<std::uint32_t>(encoding)).u8(zlib_level).u8(stores_photos ? 1 : 0));
  if (jpeg) key.u8(jpeg->quality).u8(static_cast<std::uint8_t>(jpeg->subsampling));
}

}  // namespace framewire::rfb
