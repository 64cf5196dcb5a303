#include "server/update_sender.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cassert>
#include <utility>

#include "rfb/server_messages.hpp"

namespace framewire {

UpdateSender::UpdateSender(NoticeMailbox& mailbox, Outbox& outbox, SessionGroup& group, int quality)
    : mailbox_(mailbox),
      outbox_(outbox),
      group_(group),
      pictures_(quality, group.h264_streams()),
      encoders_(group.shared_work()) {}

void UpdateSender::greet(Size screen) {
  screen_ = screen;
  pictures_.start_over(screen);
  rfb::write_server_init(screen, group_.name(), outbox_[Outbox::Lane::kControl]);
  // The first request then shows the delay of a viewer that has no fences.
  acks_.note_probe();
}

void UpdateSender::handle(const rfb::SetPixelFormat& message) {
  assert(!is_encoding());
  encoders_.set_pixel_format(message.format);
  pictures_.start_over(screen_);
}

void UpdateSender::handle(const rfb::SetEncodings& message) {
  using enum rfb::Encoding;
  assert(!is_encoding());
  acks_.set_uses_fences(message.has(kFence), outbox_[Outbox::Lane::kControl]);
  requests_.handle(message, outbox_[Outbox::Lane::kControl]);
  knows_desktop_size_ = message.has(kDesktopSize);
  // UltraVNC lists ExtendedDesktopSize, but ignores the size in a layout.
  const bool is_ultravnc = message.has(kUltraVncServerState) && knows_desktop_size_;
  uses_layouts_ = message.has(kExtendedDesktopSize) && !is_ultravnc;

  const bool was_private = encoders_.is_private();
  encoders_.set_encodings(message);
  // A standard encoding may have given the viewer fewer colours than the private one does.
  if (encoders_.is_private() != was_private) pictures_.start_over(screen_);
  mailbox_.set_moves(encoders_.can_copy());
}

void UpdateSender::handle(const rfb::UpdateRequest& message, TimePoint now) {
  acks_.count_update_request(now);
  requests_.handle(message, screen_);
  if (!message.incremental) pictures_.send_again(intersection(message.area, rect_of(screen_)));
}

void UpdateSender::handle(const rfb::EnableContinuousUpdates& message) {
  requests_.handle(message, screen_, outbox_[Outbox::Lane::kControl]);
}

void UpdateSender::handle(const rfb::Fence& message, TimePoint now) {
  if ((message.flags & rfb::kFenceRequest) == 0)
    return acks_.count_fence_reply(message, now, outbox_[Outbox::Lane::kControl]);
  // With SyncNext, no update goes between the reply and the viewer's next message, so both take effect
  // together.
  awaits_synced_message_ = (message.flags & rfb::kFenceSyncNext) != 0;
  rfb::Fence reply = message.reply();
  reply.flags |= message.flags & rfb::kFenceSyncNext;
  rfb::write(reply, outbox_[Outbox::Lane::kControl]);
}

bool UpdateSender::can_begin_update() const {
  return outbox_.has_room(Outbox::Lane::kPicture) && !wanted_area().empty() && !has_more_parts() &&
         !awaits_synced_message_;
}

TimePoint UpdateSender::change_due(bool owes_update, TimePoint now) const {
  if (!can_begin_update()) return kNever;
  const bool has_change =
      owes_update || mailbox_.has_picture() || (!was_picture_stale_ && pictures_.owes_changes(wanted_area()));
  return has_change ? link().ready_at(now) : kNever;
}

TimePoint UpdateSender::refinement_due(TimePoint now) const {
  return can_begin_update() && !awaits_picture() ? pictures_.refinement_due(wanted_area(), now) : kNever;
}

TimePoint UpdateSender::part_due(TimePoint now) const {
  if (!has_more_parts() || !outbox_.has_room(Outbox::Lane::kPicture)) return kNever;
  if (!cutter_.has_bytes() && awaits_picture()) return kNever;
  // Only a part message has an ack of its own. The socket paces the other parts.
  return goes_in_part_messages_ ? link().ready_at(now) : TimePoint{};
}

TimePoint UpdateSender::wants_picture_at(TimePoint changes_allowed_at, TimePoint now) const {
  if (is_encoding()) return outbox_.has_room(Outbox::Lane::kPicture) ? TimePoint{} : kNever;
  if (!can_begin_update()) return kNever;
  const TimePoint link_ready_at = link().ready_at(now);
  if (changes_allowed_at <= link_ready_at) return link_ready_at;
  return std::min(changes_allowed_at, pictures_.refinement_due(wanted_area(), now));
}

std::optional<Delivery> UpdateSender::take_picture() {
  std::optional<Delivery> delivery = mailbox_.take_current();
  was_picture_stale_ = !delivery;
  if (!delivery) return std::nullopt;
  ++take_count_;
  stats_.frames_skipped += delivery->skipped;
  return delivery;
}

// Puts a probe ahead of what `write_update` writes if the link wants one, and a request for an ack behind it.
template <typename WriteUpdate>
void UpdateSender::write_acknowledged(TimePoint now, WriteUpdate write_update) {
  ByteWriter& out = lane();
  const std::size_t start_of_probe = out.size();
  const bool has_probe = acks_.uses_fences() && link().wants_probe_ahead_of_update(now);
  if (has_probe) acks_.write_request(out);
  const std::size_t start = out.size();
  write_update(start);
  if (out.size() == start) return out.truncate(start_of_probe);

  requests_.note_answer();
  if (has_probe) acks_.note_probe();
  const ByteSpan update = out.span().subspan(start);
  goes_in_part_messages_ =
      takes_part_messages_ && acks_.uses_fences() &&
      (is_encoding() || PartCutter::is_worth_cutting(update.size(), link().bytes_per_second()));
  if (goes_in_part_messages_) {
    cutter_.refill().bytes(update);
    out.truncate(start);
    return write_part_message();
  }
  acks_.note_update(update.size());
  outbox_.set_picture_unfinished(is_encoding());
  if (!is_encoding()) acks_.write_request(out);
}

UpdateSender::Written UpdateSender::write(Delivery delivery, TimePoint now, const AddRects& add_rects) {
  assert(can_begin_update());
  const Picture picture = delivery.picture;
  const bool is_resized = picture.pixels.size != screen_;
  if (is_resized) {
    screen_ = picture.pixels.size;
    pictures_.start_over(screen_);
  }
  // An update in the private encoding carries its own size.
  if (is_resized && !encoders_.is_private()) {
    write_acknowledged(now, [&](std::size_t /*start*/) { write_new_size(); });
    return Written::kChange;
  }

  Written written = Written::kNothing;
  write_acknowledged(now, [&](std::size_t start) {
    const bool has_change = pictures_.write(std::move(delivery), wanted_area(), encoders_, lane(), now);
    if (lane().size() == start) return;
    written = has_change ? Written::kChange : Written::kRefinement;
    if (add_rects) add_rects(start);
  });
  if (written == Written::kChange) {
    ++stats_.frames_sent;
    change_begun_at_ = now;
  }
  keep_for_later_parts(picture);
  mailbox_.request_analysis(encoders_.is_private() ? pictures_.analysis_request() : AnalysisRequest{});
  return written;
}

void UpdateSender::write_refinement(Delivery delivery, TimePoint now) {
  assert(can_begin_update());
  const Picture picture = delivery.picture;
  write_acknowledged(now, [&](std::size_t /*start*/) {
    pictures_.write_refinement(std::move(delivery), wanted_area(), encoders_, lane(), now);
  });
  keep_for_later_parts(picture);
}

void UpdateSender::write_new_size() {
  if (uses_layouts_) return rfb::write_extended_desktop_size(screen_, lane());
  if (knows_desktop_size_) return rfb::write_desktop_size(screen_, lane());
  throw Error(fmt::format("the screen is now {}x{} and this viewer cannot resize; connect again",
                          screen_.width, screen_.height));
}

void UpdateSender::keep_for_later_parts(const Picture& picture) {
  if (is_encoding()) kept_picture_ = group_.keep(picture);
}

void UpdateSender::write_part() {
  assert(has_more_parts());
  if (goes_in_part_messages_) {
    if (cutter_.has_bytes() || encode_part(cutter_.refill())) write_part_message();
    return;
  }
  const std::size_t start = lane().size();
  if (!encode_part(lane())) return;
  acks_.note_rest_of_update(lane().size() - start);
  outbox_.set_picture_unfinished(is_encoding());
  if (!is_encoding()) acks_.write_request(lane());
}

// Returns false if there is no picture to encode from yet.
bool UpdateSender::encode_part(ByteWriter& out) {
  if (kept_picture_) {
    pictures_.write_part(*kept_picture_, encoders_, out);
    if (!is_encoding()) kept_picture_.reset();
    return true;
  }
  const std::optional<Delivery> newest = take_picture();
  if (!newest) return false;
  const bool is_resized = newest->picture.pixels.size != screen_;
  pictures_.send_again(is_resized ? rect_of(screen_) : newest->changes.all());
  pictures_.write_part(newest->picture, encoders_, out);
  return true;
}

// To the link, each part message is an update with an ack of its own.
void UpdateSender::write_part_message() {
  const std::size_t start = lane().size();
  cutter_.write_part(link().bytes_per_second(), is_encoding(), lane());
  if (!acks_.uses_fences()) return;
  acks_.note_update(lane().size() - start);
  acks_.write_request(lane());
}

ByteWriter& UpdateSender::answer_without_pixels() {
  assert(can_begin_update());
  requests_.note_answer();
  return lane();
}

void UpdateSender::ping() {
  if (acks_.uses_fences()) {
    Acks::write_ping(outbox_[Outbox::Lane::kControl]);
  } else if (can_begin_update()) {
    rfb::write_update_header(0, answer_without_pixels());
  }
}

void UpdateSender::count_departure(TimePoint now) {
  if (const std::size_t bytes = outbox_[Outbox::Lane::kSound].size(); bytes > 0)
    pictures_.link().count_other_bytes(bytes, now);
  if (const auto begun_at = std::exchange(change_begun_at_, std::nullopt))
    pictures_.link().count_encode_time(now - *begun_at);
  acks_.count_departure(now);
  pictures_.link().count_bulk_bytes(outbox_[Outbox::Lane::kBulk].size());
}

ServerStats UpdateSender::take_stats() {
  stats_.h264_frames_sent = pictures_.take_h264_frames();
  stats_.round_trip = link().round_trip();
  return std::exchange(stats_, {});
}

}  // namespace framewire
