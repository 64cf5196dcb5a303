#pragma once

#include <algorithm>
#include <boost/mp11/algorithm.hpp>
#include <chrono>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "base/bytes.hpp"
#include "base/text.hpp"
#include "base/time.hpp"
#include "rfb/control_messages.hpp"
#include "rfb/file_messages.hpp"
#include "rfb/mark_messages.hpp"
#include "sound/samples.hpp"

// framewire's own messages, which docs/protocol.md specifies. Each has a kind and a length, so a peer can
// skip an unknown kind, and whatever follows the fields that it knows.
//
// A message is a struct with a kKind and, unless its body is empty, a read() and a write() for that body.
// ServerExtension or ViewerExtension lists it, and tests/protocol/vectors.json pins its bytes.
namespace framewire::rfb {

// The message type, the kind and the length.
inline constexpr std::size_t kExtensionHeaderBytes = 7;
inline constexpr std::size_t kMaxExtensionBodyBytes = 1 << 20;
// A server parses in fixed memory, so the fields of a viewer's message must lie within this much of its body.
inline constexpr std::size_t kMaxViewerFieldsBytes = 4096;

// A server sends something at least this often.
inline constexpr std::chrono::seconds kHeartbeatInterval{1};

// The server's answer to a viewer that lists Encoding::kExtensionMessages. Until it has come, the viewer
// sends no extension message.
struct Hello {
  static constexpr std::uint16_t kKind = 1;
};

// The server is still there, but has had nothing to say for kHeartbeatInterval.
struct Heartbeat {
  static constexpr std::uint16_t kKind = 2;
};

// When the picture of the next update was captured.
struct CaptureTime {
  static constexpr std::uint16_t kKind = 3;

  std::uint64_t captured_us = 0;  // on a steady clock of the server's
  std::uint32_t age_us = 0;       // of the picture, when this message was written

  static CaptureTime read(ByteReader& body) { return {body.u64(), body.u32()}; }
  void write(ByteWriter& body) const { body.u64(captured_us).u32(age_us); }
};

// The most frames a second that the server means to send.
struct Rate {
  static constexpr std::uint16_t kKind = 4;

  std::uint32_t millihertz = 0;

  static Rate read(ByteReader& body) { return {body.u32()}; }
  void write(ByteWriter& body) const { body.u32(millihertz); }
};

// Whether the picture is live, and if not, why.
struct ShareStatus {
  static constexpr std::uint16_t kKind = 5;
  static constexpr std::size_t kMaxReasonBytes = 1024;
  enum class State : std::uint8_t { kLive = 0, kPaused = 1, kEnded = 2 };

  State state = State::kLive;
  ErrorCode code = ErrorCode::kNone;
  std::string reason;

  // A state that only a later version knows counts as a pause, since the picture may not be live.
  static ShareStatus read(ByteReader& body) {
    const auto sent_state = static_cast<State>(body.u8());
    return {sent_state <= State::kEnded ? sent_state : State::kPaused, capture_code(body.u16()),
            printable(body.text(body.u16()))};
  }
  void write(ByteWriter& body) const {
    const std::string_view text = std::string_view(reason).substr(0, kMaxReasonBytes);
    body.u8(static_cast<std::uint8_t>(state)).u16(static_cast<std::uint16_t>(code));
    body.u16(text.size()).text(text);
  }

  friend bool operator==(const ShareStatus&, const ShareStatus&) = default;

 private:
  // A server can speak only for its capture. Any other code would pass for the viewer's own finding.
  static ErrorCode capture_code(std::uint16_t number) {
    using enum ErrorCode;
    for (const ErrorCode known : {kNone, kNoTarget, kNoBackend, kScreenLocked, kTargetHidden, kShareEnded,
                                  kDisplaySilent, kPausedByHost}) {
      if (static_cast<int>(known) == number) return known;
    }
    return kOther;
  }
};

// The server is stopping, and waits a moment for the viewer to hang up.
struct Goodbye {
  static constexpr std::uint16_t kKind = 6;
};

// Whether the server has sound. Until an offer comes, it has none.
struct SoundOffer {
  static constexpr std::uint16_t kKind = 7;

  bool offered = false;
  bool lacks_device = false;

  static SoundOffer read(ByteReader& body) { return {body.u8() != 0, body.u8() != 0}; }
  void write(ByteWriter& body) const { body.u8(offered ? 1 : 0).u8(lacks_device ? 1 : 0); }

  friend bool operator==(const SoundOffer&, const SoundOffer&) = default;
};

// The viewer starts or stops Sound. A viewer that has asked for sound must also understand UpdatePart.
struct Listen {
  static constexpr std::uint16_t kKind = 8;

  bool on = false;

  static Listen read(ByteReader& body) { return {body.u8() != 0}; }
  void write(ByteWriter& body) const { body.u8(on ? 1 : 0); }
};

// One block of sound.
struct Sound {
  static constexpr std::uint16_t kKind = 9;

  std::uint64_t sent_us = 0;  // on CaptureTime's clock
  std::int32_t age_us = 0;    // of the first sample, when this message was sent
  std::uint16_t sample_count = 0;
  ByteSpan pcm;  // empty for silence

  static Sound read(ByteReader& body) {
    Sound sound{body.u64(), static_cast<std::int32_t>(body.u32()), body.u16()};
    if (SoundDuration(sound.sample_count) > kLongestSoundBlock)
      throw ProtocolError("a block of sound is too long");
    if (body.u8() != 0) sound.pcm = body.bytes(sound.sample_count * sizeof(SoundSample));
    return sound;
  }
  void write(ByteWriter& body) const {
    body.u64(sent_us).u32(static_cast<std::uint32_t>(age_us)).u16(sample_count);
    body.u8(pcm.empty() ? 0 : 1).bytes(pcm);
  }
};

// Some bytes of an update that is cut up, so that more urgent messages can go between its parts.
struct UpdatePart {
  static constexpr std::uint16_t kKind = 10;

  bool is_last = false;
  ByteSpan bytes;

  static UpdatePart read(ByteReader& body) { return {body.u8() != 0, body.bytes(body.remaining())}; }
  void write(ByteWriter& body) const { body.u8(is_last ? 1 : 0).bytes(bytes); }
};

// The most frames a second that the viewer wants, or 0 for all.
struct RateLimit {
  static constexpr std::uint16_t kKind = 11;

  std::uint32_t millihertz = 0;

  static RateLimit read(ByteReader& body) { return {body.u32()}; }
  void write(ByteWriter& body) const { body.u32(millihertz); }
};

// Whether the viewer has control, which includes extended keys and buttons. Until an offer comes, it has
// none.
struct ControlOffer {
  static constexpr std::uint16_t kKind = 12;

  bool offered = false;
  bool clipboard = false;

  static ControlOffer read(ByteReader& body) { return {body.u8() != 0, body.u8() != 0}; }
  void write(ByteWriter& body) const { body.u8(offered ? 1 : 0).u8(clipboard ? 1 : 0); }

  friend bool operator==(const ControlOffer&, const ControlOffer&) = default;
};

// The age of the newest copy on the desktop, whatever it holds. A text that is shared follows as a CutText.
struct CopyAge {
  static constexpr std::uint16_t kKind = 13;
  static constexpr std::uint32_t kNoCopy = UINT32_MAX;

  std::uint32_t age_ms = kNoCopy;
  bool is_pasted = false;  // the copy is a viewer's text

  static CopyAge read(ByteReader& body) { return {body.u32(), body.u8() != 0}; }
  void write(ByteWriter& body) const { body.u32(age_ms).u8(is_pasted ? 1 : 0); }
};

// The age of the text in the viewer's next CutText, which then does not replace a newer copy.
struct Paste {
  static constexpr std::uint16_t kKind = 14;

  std::uint32_t age_ms = 0;
  bool is_secret = false;

  static Paste read(ByteReader& body) { return {body.u32(), body.u8() != 0}; }
  void write(ByteWriter& body) const { body.u32(age_ms).u8(is_secret ? 1 : 0); }
};

// The relays that the pictures have come through, the nearest first. Until a chain comes, there are none.
struct RelayChain {
  static constexpr std::uint16_t kKind = 15;
  static constexpr std::size_t kMaxRelays = 256;

  std::vector<std::uint64_t> relay_ids;

  static RelayChain read(ByteReader& body) {
    RelayChain chain;
    chain.relay_ids.resize(std::min<std::size_t>(body.u16(), kMaxRelays));
    for (std::uint64_t& id : chain.relay_ids) id = body.u64();
    return chain;
  }
  void write(ByteWriter& body) const {
    const std::size_t count = std::min(relay_ids.size(), kMaxRelays);
    body.u16(count);
    for (const std::uint64_t id : std::span(relay_ids).first(count)) body.u64(id);
  }
};

// How long the viewer spent decoding the update that its next ack is for, apart from the wait for its bytes.
struct DecodeTime {
  static constexpr std::uint16_t kKind = 16;

  std::uint32_t duration_us = 0;

  static DecodeTime read(ByteReader& body) { return {body.u32()}; }
  void write(ByteWriter& body) const { body.u32(duration_us); }
};

// What the server has measured of its link to this viewer. Until a status comes, nothing is known.
struct LinkStatus {
  static constexpr std::uint16_t kKind = 17;

  bool holds_quality_down = false;
  std::uint32_t bytes_per_second = 0;
  std::uint32_t round_trip_us = 0;  // without the time that an update's bytes take

  static LinkStatus read(ByteReader& body) { return {body.u8() != 0, body.u32(), body.u32()}; }
  void write(ByteWriter& body) const {
    body.u8(holds_quality_down ? 1 : 0).u32(bytes_per_second).u32(round_trip_us);
  }
};

// The server may soon want to use H.264 or Opus. A viewer that can decode either answers with DecoderOffer.
struct DecoderQuery {
  static constexpr std::uint16_t kKind = 18;
};

// What the viewer can decode. Until an offer comes, that is nothing. The viewer makes a new offer if a
// decoder fails.
struct DecoderOffer {
  static constexpr std::uint16_t kKind = 19;

  bool h264 = false;
  bool opus = false;

  static DecoderOffer read(ByteReader& body) { return {body.u8() != 0, body.u8() != 0}; }
  void write(ByteWriter& body) const { body.u8(h264 ? 1 : 0).u8(opus ? 1 : 0); }
};

// One block of sound as a packet of Opus, in the place of a Sound.
struct OpusSound {
  static constexpr std::uint16_t kKind = 20;

  std::uint64_t sent_us = 0;
  std::int32_t age_us = 0;            // of the first sample that is not skipped
  std::uint16_t skipped_samples = 0;  // at the packet's start, which only the first packet of a stream has
  ByteSpan packet;

  bool starts_stream() const { return skipped_samples > 0; }

  static OpusSound read(ByteReader& body) {
    return {body.u64(), static_cast<std::int32_t>(body.u32()), body.u16(), body.bytes(body.u16())};
  }
  void write(ByteWriter& body) const {
    body.u64(sent_us)
        .u32(static_cast<std::uint32_t>(age_us))
        .u16(skipped_samples)
        .u16(packet.size())
        .bytes(packet);
  }
};

// What the server lets the viewer do, beside ControlOffer. Until a status comes, all is false.
struct AccessStatus {
  static constexpr std::uint16_t kKind = 21;

  bool is_paired = false;
  bool may_ask_for_control = false;
  bool is_asking = false;     // a request for control or for pairing waits for the host
  bool was_declined = false;  // the last request was refused, or not answered in time

  static AccessStatus read(ByteReader& body) {
    return {body.u8() != 0, body.u8() != 0, body.u8() != 0, body.u8() != 0};
  }
  void write(ByteWriter& body) const {
    body.u8(is_paired ? 1 : 0).u8(may_ask_for_control ? 1 : 0).u8(is_asking ? 1 : 0).u8(was_declined ? 1 : 0);
  }

  friend bool operator==(const AccessStatus&, const AccessStatus&) = default;
};

// The viewer asks the host for control.
struct ControlRequest {
  static constexpr std::uint16_t kKind = 22;
};

// What each side sends. The order has no meaning.
using ServerExtension =
    std::variant<Hello, Heartbeat, CaptureTime, Rate, ShareStatus, Goodbye, SoundOffer, Sound, UpdatePart,
                 ControlOffer, CopyAge, RelayChain, LinkStatus, DecoderQuery, OpusSound, AccessStatus,
                 DesktopOffer, ViewerCursor, FileSupport, FileOffer, FileData, FileProgress, FileEnd,
                 MarkSupport, InputMarkReached, LookDone>;
using ViewerExtension = std::variant<Listen, RateLimit, Paste, DecodeTime, DecoderOffer, ControlRequest,
                                     LayoutChoice, RelativePointer, MonitorChoice, FileSupport, FileOffer,
                                     FileData, FileProgress, FileEnd, InputMark, LookRequest>;
using ExtensionMessage = boost::mp11::mp_unique<boost::mp11::mp_append<ServerExtension, ViewerExtension>>;

void write_extension(const ExtensionMessage& message, ByteWriter& out);

struct ExtensionHeader {
  std::uint16_t kind = 0;
  std::size_t body_bytes = 0;
};

// Reads what follows the message type. Throws ProtocolError.
ExtensionHeader read_extension_header(ByteReader& in);
// Each returns nothing for a kind that its side is not known to send, and throws ProtocolError for a bad
// body. The message may point into `body`.
std::optional<ServerExtension> read_server_extension(std::uint16_t kind, ByteReader body);
std::optional<ViewerExtension> read_viewer_extension(std::uint16_t kind, ByteReader body);

// A time on the clock of CaptureTime and Sound.
inline std::uint64_t microseconds_of(TimePoint time) {
  return static_cast<std::uint64_t>(time.time_since_epoch() / 1us);
}
// A duration for a field of 32 bits, which holds no more than 71 minutes.
inline std::uint32_t microseconds_of(Duration duration) {
  return static_cast<std::uint32_t>(std::clamp<std::int64_t>(duration / 1us, 0, UINT32_MAX));
}

// CopyAge and Paste carry ages, since the two sides share no clock. Beyond 49 days, all ages are the same.
std::uint32_t age_ms_of(TimePoint time);
TimePoint time_of_age(std::uint32_t age_ms);

}  // namespace framewire::rfb
