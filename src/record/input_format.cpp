#include "record/input_format.hpp"

namespace framewire::ivf {
namespace {

void write_little_endian(std::int64_t value, int width, ByteWriter& out) {
  for (int index = 0; index < width; ++index) out.u8(static_cast<std::uint8_t>(value >> 8 * index));
}

}  // namespace

void write_start(const VideoFrame& first, FrameRate rate, ByteWriter& out) {
  constexpr int kHeaderBytes = 32;
  out.text("DKIF").u16(0);
  write_little_endian(kHeaderBytes, 2, out);
  out.text("I420");
  write_little_endian(first.size().width, 2, out);
  write_little_endian(first.size().height, 2, out);
  write_little_endian(rate.frames, 4, out);
  write_little_endian(rate.seconds, 4, out);
  out.u64(0);  // the length is unknown
}

void write_frame_header(std::size_t frame_bytes, std::int64_t slot, ByteWriter& out) {
  write_little_endian(static_cast<std::int64_t>(frame_bytes), 4, out);
  write_little_endian(slot, 8, out);
}

}  // namespace framewire::ivf

namespace framewire::matroska {
namespace {

// The elements' ids, from RFC 9559.
enum Id : std::uint32_t {
  kEbml = 0x1A45DFA3,
  kDocType = 0x4282,
  kSegment = 0x18538067,
  kInfo = 0x1549A966,
  kTimestampScale = 0x2AD7B1,
  kTracks = 0x1654AE6B,
  kTrackEntry = 0xAE,
  kTrackNumber = 0xD7,
  kTrackType = 0x83,
  kCodecId = 0x86,
  kDefaultDuration = 0x23E383,
  kVideo = 0xE0,
  kPixelWidth = 0xB0,
  kPixelHeight = 0xBA,
  kUncompressedFourCc = 0x2EB524,
  kAudio = 0xE1,
  kSamplingFrequency = 0xB5,
  kChannels = 0x9F,
  kBitDepth = 0x6264,
  kCluster = 0x1F43B675,
  kTimestamp = 0xE7,
  kSimpleBlock = 0xA3,
};

constexpr Duration kTimestampUnit = 1us;
constexpr std::size_t kLengthBytes = 7;
constexpr std::uint64_t kUnknownLength = (std::uint64_t{1} << 8 * kLengthBytes) - 1;

// Every length takes the longest form: a marker byte and seven more.
ByteWriter& begin_element(Id id, std::uint64_t length, ByteWriter& out) {
  for (int shift = 24; shift >= 0; shift -= 8) {
    if (id >> shift != 0) out.u8(id >> shift & 0xff);
  }
  return out.u64(std::uint64_t{1} << 8 * kLengthBytes | length);
}

void write_number(Id id, std::uint64_t value, ByteWriter& out) { begin_element(id, 8, out).u64(value); }
void write_text(Id id, std::string_view text, ByteWriter& out) {
  begin_element(id, text.size(), out).text(text);
}

// `more_bytes` is the size of the rest of the element's body, which the caller writes later.
template <typename WriteBody>
void write_element(Id id, ByteWriter& out, WriteBody write_body, std::size_t more_bytes = 0) {
  const std::size_t body = begin_element(id, 0, out).size();
  write_body();
  out.patch(body - kLengthBytes, out.size() - body + more_bytes, kLengthBytes);
}

// Each of our tracks has the number of its type: 1 for video and 2 for sound.
void write_track_header(Track track, std::string_view codec, ByteWriter& out) {
  write_number(kTrackNumber, static_cast<std::uint64_t>(track), out);
  write_number(kTrackType, static_cast<std::uint64_t>(track), out);
  write_text(kCodecId, codec, out);
}

void write_video_track(const VideoFrame& first, FrameRate rate, ByteWriter& out) {
  write_track_header(Track::kVideo, "V_UNCOMPRESSED", out);
  write_number(kDefaultDuration, from_seconds(1 / rate.fps()) / 1ns, out);
  write_element(kVideo, out, [&] {
    write_number(kPixelWidth, first.size().width, out);
    write_number(kPixelHeight, first.size().height, out);
    using namespace std::string_view_literals;
    write_text(kUncompressedFourCc, first.layout() == FrameLayout::kI420 ? "I420"sv : "BGR\0"sv, out);
  });
}

void write_sound_track(ByteWriter& out) {
  write_track_header(Track::kSound, "A_PCM/INT/LIT", out);
  write_element(kAudio, out, [&] {
    write_number(kSamplingFrequency, std::bit_cast<std::uint64_t>(double{kSoundRateHz}), out);
    write_number(kChannels, 2, out);
    write_number(kBitDepth, 16, out);
  });
}

}  // namespace

void write_start(const VideoFrame& first, FrameRate rate, bool has_sound, ByteWriter& out) {
  write_element(kEbml, out, [&] { write_text(kDocType, "matroska", out); });
  begin_element(kSegment, kUnknownLength, out);
  write_element(kInfo, out, [&] { write_number(kTimestampScale, kTimestampUnit / 1ns, out); });
  write_element(kTracks, out, [&] {
    write_element(kTrackEntry, out, [&] { write_video_track(first, rate, out); });
    if (has_sound) write_element(kTrackEntry, out, [&] { write_sound_track(out); });
  });
}

// Each block has a cluster of its own, so the block's time within the cluster is always 0.
void write_block_header(Track track, std::size_t data_bytes, Duration time, ByteWriter& out) {
  constexpr std::uint8_t kOneByteNumber = 0x80;
  constexpr std::uint8_t kKeyFrame = 0x80;
  const auto write_block_start = [&] {
    out.u8(kOneByteNumber | static_cast<std::uint8_t>(track)).u16(0).u8(kKeyFrame);
  };
  const auto write_cluster_start = [&] {
    write_number(kTimestamp, time / kTimestampUnit, out);
    write_element(kSimpleBlock, out, write_block_start, data_bytes);
  };
  write_element(kCluster, out, write_cluster_start, data_bytes);
}

}  // namespace framewire::matroska
