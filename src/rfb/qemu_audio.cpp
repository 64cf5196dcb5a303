#include "rfb/qemu_audio.hpp"

#include <fmt/format.h>

#include "rfb/numbers.hpp"

namespace framewire::rfb {
namespace {

constexpr std::uint8_t kAudioSubtype = 1;
constexpr std::size_t kQemuHeaderBytes = 4;
constexpr std::size_t kQemuFormatBytes = 6;
constexpr std::uint32_t kLowestRateHz = 4000;
constexpr std::uint32_t kHighestRateHz = 192'000;

enum ViewerOperation : std::uint16_t { kSwitchOn = 0, kSwitchOff = 1, kSetFormat = 2 };
enum ServerOperation : std::uint16_t { kAudioEnd = 0, kAudioBegin = 1, kAudioData = 2 };

// Both directions have the same message type.
ByteWriter& begin_qemu_message(std::uint16_t operation, ByteWriter& out) {
  return out.u8(static_cast<std::uint8_t>(ServerMessageType::kQemu)).u8(kAudioSubtype).u16(operation);
}

// The kinds of sample are U8, S8, U16, S16, U32 and S32, numbered from 0.
QemuAudioFormat read_format(ByteReader& in) {
  const int kind = in.u8();
  const int channels = in.u8();
  const std::uint32_t rate_hz = in.u32();
  if (kind > 5 || channels < 1 || channels > 2 || rate_hz < kLowestRateHz || rate_hz > kHighestRateHz) {
    throw ProtocolError(
        fmt::format("it asks for sound of kind {} with {} channels at {} Hz", kind, channels, rate_hz));
  }
  return {1 << kind / 2, kind % 2 == 1, channels, static_cast<int>(rate_hz)};
}

// The specification gives no byte order. QEMU and its viewers use their CPU's, which is little-endian.
void write_level(int level, const QemuAudioFormat& format, ByteWriter& out) {
  constexpr std::uint32_t kSignBit = 1U << 31;
  const std::uint32_t wide = (static_cast<std::uint32_t>(level) << 16) ^ (format.is_signed ? 0 : kSignBit);
  std::uint8_t* bytes = out.extend(format.sample_bytes);
  for (int index = 0; index < format.sample_bytes; ++index) {
    bytes[index] = static_cast<std::uint8_t>(wide >> 8 * (4 - format.sample_bytes + index));
  }
}

}  // namespace

std::size_t qemu_message_bytes(ByteSpan front) {
  const bool has_format =
      front.size() >= kQemuHeaderBytes && ByteReader(front.subspan(2)).u16() == kSetFormat;
  return kQemuHeaderBytes + (has_format ? kQemuFormatBytes : 0);
}

std::variant<QemuAudioSwitch, QemuAudioFormat> read_qemu_message(ByteReader in) {
  const int subtype = in.u8();
  const int operation = in.u16();
  if (subtype != kAudioSubtype || operation > kSetFormat) {
    throw ProtocolError(fmt::format("it sent the unknown QEMU message {}, {}", subtype, operation));
  }
  if (operation == kSetFormat) return read_format(in);
  return QemuAudioSwitch{operation == kSwitchOn};
}

void write(const QemuAudioSwitch& message, ByteWriter& out) {
  begin_qemu_message(message.on ? kSwitchOn : kSwitchOff, out);
}

void write(const QemuAudioFormat& message, ByteWriter& out) {
  const int kind = message.sample_bytes / 2 * 2 + (message.is_signed ? 1 : 0);
  begin_qemu_message(kSetFormat, out).u8(kind).u8(message.channels).u32(message.rate_hz);
}

void write_qemu_audio_state(bool on, ByteWriter& out) {
  begin_qemu_message(on ? kAudioBegin : kAudioEnd, out);
}

void write_qemu_audio(SampleSpan samples, const QemuAudioFormat& format, ByteWriter& out) {
  if (samples.empty()) return;
  begin_qemu_message(kAudioData, out).u32(samples.size() * format.channels * format.sample_bytes);
  for (const auto [left, right] : samples) {
    if (format.channels == 1) {
      write_level((left + right) / 2, format, out);
    } else {
      write_level(left, format, out);
      write_level(right, format, out);
    }
  }
}

}  // namespace framewire::rfb
