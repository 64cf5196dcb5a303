#include "receiver/client.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "feed/cadence.hpp"
#include "rfb/client_messages.hpp"

namespace framewire {
namespace {

using rfb::Encoding;
using Type = rfb::ServerMessageType;

// The name is dropped unread. A longer one than this is taken for a broken stream.
constexpr std::uint32_t kMaxNameBytes = 4096;

constexpr const char* kRingReason = "the relays form a ring, so none of them has a screen to pass on";

constexpr std::size_t kPixelFormatBytes = 16;
constexpr std::size_t kColourMapEntryBytes = 6;

}  // namespace

Client::Client(net::Connection& connection, Hub& hub, Workers& workers, Options options)
    : connection_(connection),
      hub_(hub),
      options_(std::move(options)),
      input_(connection),
      screen_(hub, options_.allocate, options_.framing),
      sound_(hub.sound(), [&connection] { connection.wake(); }),
      control_(
          hub.input(), screen_, [&connection] { connection.wake(); }, options_.log),
      looks_(hub.pictures(), options_.framing.region),
      ring_(hub),
      decoders_(options_.log, [&connection] { connection.wake(); }),
      updates_(input_, screen_, workers, decoders_, [this](const Changes& changes, TimePoint decoding_began) {
        publish(changes, decoding_began);
      }) {
  // Flushing before each read keeps the user's input from waiting until a long update has arrived.
  input_.set_before_read([this] { flush(); });
  hub_.set_on_demand([&connection] { connection.wake(); });
}

Client::~Client() {
  hub_.set_on_demand({});
  hub_.set_link_stats({});
}

void Client::run() {
  greet();
  while (true) {
    if (has_picture_) follow_demand();
    ask_for_pictures();
    if (has_picture_ && hub_.pictures().newest()) looks_.write_requests(out_, expects_heartbeats_);
    sound_.write_request(out_);
    decoders_.write_news(out_);
    if (must_ask_for_control_ && must_ask_for_control_.exchange(false))
      rfb::write_extension(rfb::ControlRequest{}, out_);
    flush();
    if (input_.wait()) read_message();
  }
}

void Client::flush() {
  control_.write(out_);
  if (files_) {
    files_->receiver.write_due(out_, Clock::now());
    files_->sender.write_due(out_, Clock::now());
  }
  if (!out_.empty()) connection_.write(out_.span());
  out_.clear();
}

void Client::set_resting(bool resting) {
  resting_ = resting;
  connection_.wake();
}

void Client::ask_for_control() {
  must_ask_for_control_ = true;
  connection_.wake();
}

// The hub drops its picture for a rest, so the next one must come whole, even if nothing has changed.
void Client::follow_demand() {
  const bool was_unwatched = is_unwatched_;
  is_unwatched_ = hub_.rest_if_unwatched();
  if (!was_unwatched || is_unwatched_) return;
  screen_.start_over();
  rfb::write(rfb::UpdateRequest{false, rect_of(screen_.size())}, out_);
  awaits_update_ = true;
}

void Client::ask_for_pictures() {
  const bool resting = resting_ || is_unwatched_ || ring_.is_in_ring();
  const Rect screen = rect_of(screen_.size());
  if (can_be_pushed_to_) {
    const Size wanted = resting ? Size{} : screen.size();
    if (wanted != pushed_size_) rfb::write(rfb::EnableContinuousUpdates{!resting, screen}, out_);
    pushed_size_ = wanted;
  } else if (!resting && !awaits_update_) {
    rfb::write(rfb::UpdateRequest{true, screen}, out_);
    awaits_update_ = true;
  }
}

void Client::greet() {
  input_.set_timeout(options_.timeouts.silence_before_first_picture);
  screen_.resize({input_.u16(), input_.u16()});
  input_.drop(kPixelFormatBytes);
  const std::uint32_t name_bytes = input_.u32();
  if (name_bytes > kMaxNameBytes) throw ProtocolError("its name is too long");
  input_.drop(name_bytes);
  // Until Hello promises heartbeats, silence may only mean that the screen is still.
  input_.set_timeout(std::nullopt);

  rfb::write(rfb::SetPixelFormat{}, out_);
  rfb::SetEncodings listed{{Encoding::kFramewire, Encoding::kCopyRect, Encoding::kRaw, Encoding::kDesktopSize,
                            Encoding::kFence, Encoding::kContinuousUpdates, Encoding::kExtensionMessages,
                            Encoding::kUpdateParts, Encoding::kCompressedUpdates,
                            Encoding::kExtendedClipboard}};
  if (options_.draws_cursor) listed.encodings.push_back(Encoding::kViewerCursor);
  rfb::write(listed, out_);
  rfb::write(rfb::UpdateRequest{false, rect_of(screen_.size())}, out_);
  awaits_update_ = true;
}

void Client::read_message() {
  const std::uint8_t type = input_.u8();
  switch (static_cast<Type>(type)) {
    case Type::kUpdate:
      untold_decode_time_ = updates_.read();
      capture_time_.reset();
      awaits_update_ = false;
      return;
    case Type::kEndOfContinuousUpdates:
      can_be_pushed_to_ = true;
      return;
    case Type::kFence:
      return read_fence();
    case Type::kExtension:
      return read_extension();
    case Type::kCutText:
      return read_cut_text();
    case Type::kSetColourMap:
      input_.drop(3);  // padding and the first index
      return input_.drop(kColourMapEntryBytes * input_.u16());
    case Type::kBell:
      return;
    case Type::kQemu:
      break;
  }
  throw ProtocolError(fmt::format("it sent the unknown message type {}", type));
}

void Client::read_fence() {
  input_.drop(3);  // padding
  const std::uint32_t flags = input_.u32();
  const std::size_t payload_bytes = input_.u8();
  if (payload_bytes > rfb::kMaxFencePayloadBytes) throw ProtocolError("its fence is too long");
  const rfb::Fence fence{flags, std::string(input_.read(payload_bytes).text(payload_bytes))};
  if ((flags & rfb::kFenceRequest) == 0) return;
  // The first request after an update asks for that update's ack. Only a server that has said Hello, and so
  // promised heartbeats, may be sent an extension message.
  if (untold_decode_time_ && expects_heartbeats_)
    rfb::write_extension(rfb::DecodeTime{rfb::microseconds_of(*untold_decode_time_)}, out_);
  untold_decode_time_.reset();
  rfb::write(fence.reply(), out_);
}

void Client::read_cut_text() {
  constexpr std::size_t kRestOfHeaderBytes = 7;
  rfb::CutText message = rfb::read_cut_text_header(input_.read(kRestOfHeaderBytes));
  if (message.length_bytes > rfb::CutText::kMaxKeptBytes) {
    input_.drop(message.length_bytes);
  } else {
    message.body = input_.read(message.length_bytes).text(message.length_bytes);
  }
  control_.handle(message);
}

void Client::read_extension() {
  ByteReader rest_of_header = input_.read(rfb::kExtensionHeaderBytes - 1);
  const rfb::ExtensionHeader header = rfb::read_extension_header(rest_of_header);
  if (const auto message = rfb::read_server_extension(header.kind, input_.read(header.body_bytes))) {
    std::visit([&](const auto& each) { this->handle(each); }, *message);
  }
}

void Client::handle(const rfb::Hello& /*message*/) {
  if (options_.max_fps > 0) {
    rfb::write_extension(rfb::RateLimit{static_cast<std::uint32_t>(std::lround(options_.max_fps * 1000))},
                         out_);
  }
  expects_heartbeats_ = true;
  input_.set_timeout(has_picture_ ? options_.timeouts.silence
                                  : options_.timeouts.silence_before_first_picture);
}

void Client::handle(const rfb::MarkSupport& message) {
  control_.handle(message);
  looks_.handle(message);
}

void Client::handle(const rfb::CaptureTime& message) {
  capture_time_ = clock_.to_local(message, Clock::now());
}

void Client::handle(const rfb::Rate& message) {
  const double highest_fps = options_.max_fps > 0 ? options_.max_fps : kHighestFps;
  hub_.set_fps(std::clamp(message.millihertz / 1000.0, kLowestFps, highest_fps));
}

void Client::handle(const rfb::ShareStatus& message) {
  share_status_ = message;
  report_status();
}

void Client::handle(const rfb::Goodbye& /*message*/) {
  throw Error(ErrorCode::kShareEnded, "the server has stopped sharing");
}

// Sound and input would go round a ring for ever, as pictures would.
void Client::handle(const rfb::SoundOffer& message) {
  sound_offer_ = message;
  sound_.handle(ring_.is_in_ring() ? rfb::SoundOffer{} : message);
}

void Client::handle(const rfb::ControlOffer& message) {
  control_offer_ = message;
  control_.handle(ring_.is_in_ring() ? rfb::ControlOffer{} : message);
}

void Client::handle(const rfb::FileSupport& message) {
  files_.reset();
  if (!message.on || !options_.files) return;
  files_.emplace(
      *options_.files, "the host", [this] { connection_.wake(); }, rfb::FileData::kMaxBytesToServer);
  rfb::write_extension(rfb::FileSupport{true}, out_);
}

void Client::handle(const rfb::RelayChain& message) {
  const bool was_in_ring = ring_.is_in_ring();
  ring_.handle(message);
  if (ring_.is_in_ring() == was_in_ring) return;
  if (ring_.is_in_ring()) options_.log.warn("{}", kRingReason);
  handle(sound_offer_);
  handle(control_offer_);
  report_status();
}

void Client::handle(const rfb::Sound& message) {
  publish_sound(message.pcm.empty() ? Samples(message.sample_count) : samples_from(message.pcm),
                message.sent_us, message.age_us);
}

void Client::handle(const rfb::OpusSound& message) {
  if (const Samples samples = decoders_.decode(message); !samples.empty())
    publish_sound(samples, message.sent_us, message.age_us);
}

void Client::publish_sound(SampleSpan samples, std::uint64_t sent_us, std::int32_t age_us) {
  hub_.add_stats({.received_bytes = input_.count_received()});
  const TimePoint sent = clock_.to_local({.captured_us = sent_us}, Clock::now());
  hub_.sound().publish(samples, sent - age_us * 1us);
}

void Client::handle(const rfb::UpdatePart& message) {
  if (const std::optional<ByteSpan> update = joiner_.add(message, screen_.size())) input_.put_back(*update);
}

void Client::handle(const rfb::LinkStatus& message) {
  round_trip_ = message.round_trip_us * 1us;
  hub_.set_link_stats({.bytes_per_second = static_cast<double>(message.bytes_per_second),
                       .round_trip = round_trip_,
                       .holds_quality_down = message.holds_quality_down});
}

void Client::publish(const Changes& changes, TimePoint decoding_began) {
  const TimePoint now = Clock::now();
  // RemoteClock counts the link's least delay as none, so half the round trip is added.
  hub_.add_stats({.received_bytes = input_.count_received(),
                  .grab_time = now - decoding_began,
                  .timed_frames = capture_time_ ? 1U : 0U,
                  .delay = capture_time_ ? now - *capture_time_ + round_trip_ / 2 : Duration{}});
  if (!has_picture_) sound_.settle_offer();
  screen_.finish(changes, capture_time_.value_or(now),
                 /*only_refines=*/expects_heartbeats_ && !capture_time_);
  if (has_picture_) return;
  has_picture_ = true;
  if (expects_heartbeats_) input_.set_timeout(options_.timeouts.silence);
  report_status();
}

// A share that has ended is a pause here, since another may begin at the same address.
void Client::report_status() {
  if (ring_.is_in_ring())
    return hub_.set_status({Status::State::kPaused, "rfb", kRingReason, ErrorCode::kUnreachable});
  const auto& [state, code, reason] = share_status_;
  switch (state) {
    case rfb::ShareStatus::State::kLive:
      if (has_picture_) hub_.set_status({Status::State::kRunning, "rfb"});
      return;
    case rfb::ShareStatus::State::kPaused:
      return hub_.set_status(
          {Status::State::kPaused, "rfb", reason, code == ErrorCode::kNone ? ErrorCode::kOther : code});
    case rfb::ShareStatus::State::kEnded:
      return hub_.set_status(
          {Status::State::kPaused, "rfb", "sharing has ended: " + reason, ErrorCode::kShareEnded});
  }
}

}  // namespace framewire
