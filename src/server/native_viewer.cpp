#include "server/native_viewer.hpp"

#include <algorithm>
#include <utility>

namespace framewire {
namespace {

// The server spaces updates by the decode time, so a false or freak one must not stop them for long.
constexpr Duration kLongestDecodeTime = 100ms;

rfb::CaptureTime capture_time_of(const Picture& picture, TimePoint now) {
  const std::uint32_t age_us = rfb::microseconds_of(now - picture.time);
  return {.captured_us = rfb::microseconds_of(now) - age_us, .age_us = age_us};
}

}  // namespace

NativeViewer::NativeViewer(const ViewerContext& context)
    : context_(context),
      status_(*context.hub, context.server_stop),
      link_status_(context.updates, context.outbox),
      looks_(context),
      sound_(context.hub, context.outbox, context.wake) {
  context_.mailbox.set_notices(false);
  rfb::write_extension(rfb::Hello{}, context_.outbox[Outbox::Lane::kControl]);
  rfb::write_extension(rfb::MarkSupport{}, context_.outbox[Outbox::Lane::kControl]);
}

void NativeViewer::handle(const rfb::ClientMessage& message, TimePoint now) {
  std::visit([&](const auto& each) { this->handle_each(each, now); }, message);
  context_.updates.set_takes_part_messages(lists_parts_ || is_listening_);
}

void NativeViewer::handle_each(const rfb::SetEncodings& message, TimePoint /*now*/) {
  lists_parts_ = message.has(rfb::Encoding::kUpdateParts);
}

// A viewer asks for the whole picture after it has dropped its own, and that picture's time with it.
void NativeViewer::handle_each(const rfb::UpdateRequest& message, TimePoint /*now*/) {
  if (!message.incremental) timed_sequence_ = 0;
}

void NativeViewer::handle_each(const rfb::Listen& message, TimePoint /*now*/) {
  is_listening_ = message.on;
  sound_.set_listening(message.on);
  if (!message.on) sound_coder_.drop_rest();
}

void NativeViewer::handle_each(const rfb::RateLimit& message, TimePoint now) {
  rate_limit_.reset();
  if (message.millihertz == 0) return;
  const double fps = std::clamp(message.millihertz / 1000.0, kLowestFps, kHighestFps);
  rate_limit_.emplace(FrameRate::nearest(fps), now);
}

void NativeViewer::handle_each(const rfb::DecodeTime& message, TimePoint /*now*/) {
  context_.updates.count_decode_time(std::min<Duration>(message.duration_us * 1us, kLongestDecodeTime));
}

void NativeViewer::write_due(TimePoint now) {
  Outbox& outbox = context_.outbox;
  if (outbox.has_room(Outbox::Lane::kControl)) status_.write_news(outbox[Outbox::Lane::kControl]);
  if (context_.cursor.has_news() && outbox.has_room(Outbox::Lane::kControl)) {
    if (context_.has_control)
      rfb::write_extension(rfb::ViewerCursor{context_.cursor.shape()}, outbox[Outbox::Lane::kControl]);
    context_.cursor.note_told();
  }
  if (is_listening_) write_sound(now);
  if (!has_asked_for_decoders_ && (context_.updates.may_need_h264() || opus_choice_.takes_opus())) {
    has_asked_for_decoders_ = true;
    rfb::write_extension(rfb::DecoderQuery{}, outbox[Outbox::Lane::kControl]);
  }
  looks_.write_due();
  const bool has_written_change = update_due(now) <= now && write_update(now);
  looks_.write_due();
  link_status_.write_due(has_written_change, now);
  if (outbox.empty() && heartbeat_due() <= now)
    rfb::write_extension(rfb::Heartbeat{}, outbox[Outbox::Lane::kControl]);
}

void NativeViewer::write_sound(TimePoint now) {
  Outbox& outbox = context_.outbox;
  const bool has_room = outbox.has_room(Outbox::Lane::kSound);
  if (context_.may_use_opus) {
    opus_choice_.follow({.bytes_per_second = context_.updates.link().bytes_per_second(),
                         .holds_quality_down = context_.updates.holds_quality_down(now),
                         .is_full = !has_room},
                        now);
  }
  sound_coder_.set_uses_opus(decodes_opus_ && opus_choice_.takes_opus());
  sound_.write_due([&](const SoundBlock& block, ByteWriter& out) { sound_coder_.write(block, now, out); });
  if (rest_of_sound_due() <= now) sound_coder_.write_rest(now, outbox[Outbox::Lane::kSound]);
}

TimePoint NativeViewer::rest_of_sound_due() const {
  return context_.outbox.has_room(Outbox::Lane::kSound) ? sound_coder_.rest_due() : kNever;
}

TimePoint NativeViewer::due(TimePoint now) const {
  return std::min({sound_.due(), rest_of_sound_due(), update_due(now), link_status_.due(), heartbeat_due()});
}

// Refinement takes no slot of the rate limit. At a low rate a still picture would otherwise stay lossy for
// long.
TimePoint NativeViewer::update_due(TimePoint now) const {
  const TimePoint change_due = context_.updates.change_due(/*owes_update=*/false, now);
  return std::min(std::max(change_due, changes_allowed_at()), context_.updates.refinement_due(now));
}

TimePoint NativeViewer::heartbeat_due() const {
  const Outbox& outbox = context_.outbox;
  return outbox.has_room(Outbox::Lane::kControl) ? outbox.last_sent_at() + rfb::kHeartbeatInterval : kNever;
}

bool NativeViewer::write_update(TimePoint now) {
  UpdateSender& updates = context_.updates;
  std::optional<Delivery> delivery = updates.take_picture();
  if (!delivery) return false;
  if (now < changes_allowed_at()) {
    updates.write_refinement(std::move(*delivery), now);
    return false;
  }

  Picture& picture = delivery->picture;
  // Quality need not pay for frames that the viewer does not want.
  if (rate_limit_) picture.period = std::max(picture.period, from_seconds(1 / rate_limit_->rate().fps()));
  const std::uint64_t sequence = picture.sequence;
  ByteWriter& out = context_.outbox[Outbox::Lane::kPicture];
  const std::size_t start = out.size();
  if (sequence != timed_sequence_) rfb::write_extension(capture_time_of(picture, now), out);

  const UpdateSender::Written written = updates.write(std::move(*delivery), now);
  if (written == UpdateSender::Written::kNothing) {
    out.truncate(start);
    return false;
  }
  timed_sequence_ = sequence;
  const bool is_change = written == UpdateSender::Written::kChange;
  if (rate_limit_ && is_change) rate_limit_->fill(rate_limit_->slot_for(now));
  return is_change;
}

}  // namespace framewire
