#include "server/session.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "rfb/extension_messages.hpp"
#include "rfb/server_messages.hpp"

namespace framewire {
namespace {

using rfb::Encoding;

// A viewer needs a size at once, even while the screen is locked.
constexpr Duration kFirstPictureTimeout = 3s;
constexpr Size kSizeWithoutPicture{640, 480};
// Proxies close a connection that is silent for a minute.
constexpr Duration kKeepAliveInterval = 20s;
constexpr std::size_t kMaxPostponedMessages = 256;
// The answer to a fence with this is no ack.
constexpr const char* kProbePayload = "there?";

// A request for the whole screen holds for any size that the screen takes later.
Rect lasting(Rect area, Size screen) {
  return contains(area, rect_of(screen)) ? Rect{0, 0, kMaxSide, kMaxSide} : area;
}

// Those that change how an update is written, or are answered, cannot be handled in the middle of one.
bool must_wait_for_update(const rfb::ClientMessage& message) {
  if (const auto* fence = std::get_if<rfb::Fence>(&message)) return (fence->flags & rfb::kFenceRequest) != 0;
  return std::holds_alternative<rfb::SetPixelFormat>(message) ||
         std::holds_alternative<rfb::SetEncodings>(message) ||
         std::holds_alternative<rfb::QemuAudioSwitch>(message) ||
         std::holds_alternative<rfb::EnableContinuousUpdates>(message);
}

rfb::CaptureTime capture_time_of(TimePoint captured, TimePoint now) {
  const std::int64_t age_us = std::clamp<std::int64_t>((now - captured) / 1us, 0, UINT32_MAX);
  return {static_cast<std::uint64_t>(now.time_since_epoch() / 1us - age_us),
          static_cast<std::uint32_t>(age_us)};
}

}  // namespace

Session::Session(net::Connection& connection, const std::shared_ptr<Hub>& hub, SessionGroup& group,
                 int quality)
    : connection_(connection),
      hub_(hub),
      mailbox_(hub, {.size_without_picture = kSizeWithoutPicture,
                     .on_ready = [&connection] { connection.wake(); }}),
      group_(group),
      member_(group),
      server_stop_(group.stop_token()),
      encoders_(group.shared_work()),
      sender_(quality),
      status_sender_(*hub, mailbox_, server_stop_),
      sound_sender_(hub, [&connection] { connection.wake(); }) {}

void Session::give_control(const Log& log, bool with_clipboard) {
  input_.emplace(
      hub_, [this] { connection_.wake(); }, log, connection_.peer(), with_clipboard);
  parser_.keep_cut_text();
}

void Session::run() {
  const std::stop_callback on_stop(server_stop_, [this] { connection_.wake(); });
  connection_.enable_write_queue();
  greet();
  // A server that stops goes on for a moment. Closing at once could reset the connection, and the viewer
  // would not learn of the end.
  while (true) {
    write_due_messages();
    flush();
    mailbox_.set_ready_at(ready_at());
    mailbox_.set_need(is_resting_ && requested_.empty() && !is_within_update() ? Need::kStatus
                                                                               : Need::kPictures);
    receive(std::min({update_due(), heartbeat_due(), input_ ? input_->check_due() : kNever}));
  }
}

void Session::write_due_messages() {
  if (input_) write_for_input();
  if (is_within_update()) {
    if (update_due() <= Clock::now()) write_portion();
    if (is_within_update()) return;
    flush();
  }
  status_sender_.write(way_to_tell_status(), size_, out_);
  if (has(Encoding::kExtensionMessages)) sound_sender_.write_offer(out_);
  // Sound waits in its mailbox, which is bounded, while the viewer takes nothing.
  if (connection_.queued_bytes() == 0) sound_sender_.write_sound(out_);
  if (update_due() <= Clock::now()) splitter_.has_parts() ? write_part() : write_update();
  if (out_.empty() && heartbeat_due() <= Clock::now()) write_heartbeat();
}

// A viewer that holds a key may have nothing to say, so it is asked for an answer.
void Session::write_for_input() {
  input_->check_awaited_text(Clock::now());
  const bool must_probe = input_->check_silence(Clock::now());
  if (is_within_update() || connection_.queued_bytes() > 0) return;
  input_->write_news(out_);
  if (input_->may_send_extended_buttons()) parser_.expect_extended_buttons();
  if (must_probe && has(Encoding::kFence)) {
    rfb::write(rfb::Fence{rfb::kFenceRequest, kProbePayload}, out_);
  } else if (must_probe && can_take_update()) {
    write_empty_update();
  }
}

void Session::greet() {
  const TimePoint deadline = Clock::now() + kFirstPictureTimeout;
  const auto may_come = [this] {
    const Status::State state = hub_->state();
    return !server_stop_.stop_requested() &&
           (state == Status::State::kStarting || state == Status::State::kRunning);
  };
  mailbox_.set_ready_at(Clock::now());
  // The bytes are kept for later: only the wait, which a close ends, matters here.
  while (!mailbox_.has_picture() && may_come() && Clock::now() < deadline && !parser_.room().empty()) {
    parser_.received(connection_.read_some(parser_.room(), deadline));
  }
  const std::optional<Delivery> first = mailbox_.take();
  size_ = first ? first->picture.pixels.size : kSizeWithoutPicture;
  if (!first) status_sender_.explain_missing_picture();
  sender_.start_over(size_);
  rfb::write_server_init(size_, "framewire", out_);
  // The first request shows the delay to a viewer that has no fences.
  sender_.link().count_probe(Clock::now());
  receive({});
}

void Session::receive(TimePoint deadline) {
  const std::span<std::uint8_t> room = parser_.room();
  const std::size_t count = room.empty() ? 0 : connection_.read_some(room, deadline);
  parser_.received(count);
  if (input_ && count > 0) input_->hear(Clock::now());
  while (auto message = parser_.next()) {
    if (!is_within_update() || !must_wait_for_update(*message)) {
      dispatch(*message);
    } else if (postponed_.size() < kMaxPostponedMessages) {
      postponed_.push_back(std::move(*message));
    } else {
      throw ProtocolError("it keeps sending requests, and does not read the answers");
    }
  }
}

void Session::dispatch(const rfb::ClientMessage& message) {
  awaits_synced_message_ = false;
  std::visit([this](const auto& each) { handle(each); }, message);
}

void Session::handle(const rfb::SetPixelFormat& message) {
  encoders_.set_pixel_format(message.format);
  sender_.start_over(size_);
}

void Session::handle(const rfb::SetEncodings& message) {
  const auto can_push = [](const rfb::SetEncodings& abilities) {
    return abilities.has(Encoding::kFence) && abilities.has(Encoding::kContinuousUpdates);
  };
  const rfb::SetEncodings before = abilities_;
  abilities_ = message;
  pass_to_input(message);
  if (has(Encoding::kExtensionMessages) && !before.has(Encoding::kExtensionMessages)) {
    rfb::write_extension(rfb::Hello{}, out_);
  }
  if (message.has(Encoding::kFence) != before.has(Encoding::kFence)) {
    sender_.link().forget_in_flight();
    // A first fence shows the viewer that we know them, and us the delay.
    if (message.has(Encoding::kFence)) {
      request_ack();
      sender_.link().count_probe(Clock::now());
    }
  }
  // Without fences nothing would hold a push back.
  if (can_push(message) && !can_push(before)) rfb::write_end_of_continuous_updates(out_);
  if (!can_push(message)) continuous_ = {};

  const bool was_private = encoders_.is_private();
  encoders_.set_encodings(message);
  // What it got before may have been in fewer colours.
  if (encoders_.is_private() != was_private) sender_.start_over(size_);
  mailbox_.set_moves(encoders_.can_copy());
  status_sender_.set_notices(!encoders_.is_private());
}

void Session::handle(const rfb::UpdateRequest& message) {
  if (!has(Encoding::kFence)) sender_.link().count_ack(Clock::now());
  requested_ = bounding(requested_, lasting(message.area, size_));
  if (message.incremental) is_resting_ = false;
  if (message.incremental) return;
  sender_.send_again(intersection(message.area, rect_of(size_)));
  // Only once, against the specification: some viewers answer each layout with another such request.
  owes_layout_ = uses_layouts() && !has_layout_;
}

void Session::handle(const rfb::EnableContinuousUpdates& message) {
  if (!has(Encoding::kFence)) throw ProtocolError("it asks for continuous updates without fences");
  continuous_ = message.enable ? lasting(message.area, size_) : Rect{};
  is_resting_ = !message.enable;
  if (!message.enable) rfb::write_end_of_continuous_updates(out_);
}

void Session::handle(const rfb::Fence& message) {
  if ((message.flags & rfb::kFenceRequest) != 0) {
    // No update goes between this reply and the next message, so the two take effect together.
    awaits_synced_message_ = (message.flags & rfb::kFenceSyncNext) != 0;
    rfb::Fence reply = message.reply();
    reply.flags |= message.flags & rfb::kFenceSyncNext;
    rfb::write(reply, out_);
  } else if (message.payload != kProbePayload) {
    sender_.link().count_ack(Clock::now());
  }
}

void Session::handle(const rfb::SetDesktopSize& /*message*/) {
  owes_resize_refusal_ = has(Encoding::kExtendedDesktopSize);
}

void Session::handle(const rfb::Listen& message) {
  if (has(Encoding::kExtensionMessages)) sound_sender_.handle(message);
}

void Session::handle(const rfb::RateLimit& message) {
  rate_limit_.reset();
  if (message.millihertz == 0) return;
  const double fps = std::clamp(message.millihertz / 1000.0, kLowestFps, kHighestFps);
  rate_limit_.emplace(FrameRate::nearest(fps), Clock::now());
}

void Session::handle(const rfb::QemuAudioSwitch& message) {
  if (has(Encoding::kQemuAudio)) sound_sender_.handle(message, out_);
}

Rect Session::wanted_area() const { return intersection(bounding(requested_, continuous_), rect_of(size_)); }

// UltraVNC lists the encoding, but ignores the size in it.
bool Session::uses_layouts() const {
  const bool is_ultravnc = has(Encoding::kUltraVncServerState) && has(Encoding::kDesktopSize);
  return has(Encoding::kExtendedDesktopSize) && !is_ultravnc;
}

std::optional<Encoding> Session::owed_confirmation() const {
  for (const Encoding ability : {Encoding::kQemuAudio, Encoding::kExtendedKeys, Encoding::kExtendedButtons}) {
    if (!has(ability) || std::ranges::count(confirmed_, ability) > 0) continue;
    if (ability == Encoding::kQemuAudio ? sound_sender_.is_offered() : input_.has_value()) return ability;
  }
  return std::nullopt;
}

bool Session::can_take_update() const {
  return !wanted_area().empty() && connection_.queued_bytes() == 0 && !awaits_synced_message_ &&
         !is_within_update() && !splitter_.has_parts();
}

// When it will want the newest picture.
TimePoint Session::ready_at() const {
  if (is_within_update()) return connection_.queued_bytes() == 0 ? TimePoint{} : kNever;
  return can_take_update() ? std::max(sender_.link().ready_at(Clock::now()), allowed_at()) : kNever;
}

TimePoint Session::update_due() const {
  if (is_within_update()) return awaits_picture_ && !mailbox_.has_picture() ? kNever : ready_at();
  if (splitter_.has_parts() && connection_.queued_bytes() == 0) return sender_.link().ready_at(Clock::now());
  if (!can_take_update()) return kNever;
  const bool something_new =
      owes_layout_ || owes_resize_refusal_ || owed_confirmation() || mailbox_.has_picture();
  if (!something_new && awaits_picture_) return kNever;
  return std::max(sender_.due(wanted_area(), something_new, Clock::now()), allowed_at());
}

TimePoint Session::heartbeat_due() const {
  if (!has(Encoding::kExtensionMessages)) return can_take_update() ? last_sent_ + kKeepAliveInterval : kNever;
  return connection_.queued_bytes() == 0 && !is_within_update() ? last_sent_ + rfb::kHeartbeatInterval
                                                                : kNever;
}

void Session::write_heartbeat() {
  if (has(Encoding::kExtensionMessages)) return rfb::write_extension(rfb::Heartbeat{}, out_);
  write_empty_update();
}

void Session::write_empty_update() {
  rfb::write_update_header(0, out_);
  requested_ = {};
}

StatusSender::Way Session::way_to_tell_status() const {
  if (has(Encoding::kExtensionMessages)) return StatusSender::Way::kExtensionMessages;
  const bool asks_privately = encoders_.is_private() && !wanted_area().empty();
  return asks_privately ? StatusSender::Way::kPrivateEncoding : StatusSender::Way::kNone;
}

// One request gets one update. libvncclient reads a second into its buffer, and then waits on its socket.
void Session::write_update() {
  if (owes_layout_ || owes_resize_refusal_) return write_owed_layout();
  if (write_picture() || !owed_confirmation()) return;
  const std::size_t start = out_.size();
  write_empty_update();
  add_confirmations(start);
}

// The specification allows no pixels beside a layout, so those wait for the next request.
void Session::write_owed_layout() {
  if (std::exchange(owes_resize_refusal_, false)) {
    rfb::write_resize_refusal(size_, out_);
  } else {
    rfb::write_extended_desktop_size(size_, out_);
    owes_layout_ = false;
    has_layout_ = true;
  }
  requested_ = {};
}

// They share an update with the pixels, so that a viewer which asks only once still gets those.
void Session::add_confirmations(std::size_t start_of_update) {
  while (const std::optional<Encoding> ability = owed_confirmation()) {
    if (!rfb::add_confirmation(*ability, start_of_update, out_)) return;
    confirmed_.push_back(*ability);
    if (ability == Encoding::kExtendedButtons) parser_.expect_extended_buttons();
  }
}

// Returns whether it wrote an update.
bool Session::write_picture() {
  std::optional<Delivery> delivery = mailbox_.take_current();
  awaits_picture_ = !delivery;
  if (!delivery) return false;

  // What goes ahead of the update is taken back if there turns out to be none.
  const std::size_t start_of_preamble = out_.size();
  Link& link = sender_.link();
  const bool probing = has(Encoding::kFence) && link.wants_probe(Clock::now());
  if (probing) request_ack();
  const std::uint64_t sequence = delivery->picture.sequence;
  if (has(Encoding::kExtensionMessages) && sequence != last_sequence_) {
    rfb::write_extension(capture_time_of(delivery->picture.time, Clock::now()), out_);
  }
  const std::size_t start = out_.size();
  if (!write_new_size(delivery->picture.pixels.size)) {
    write_pixels(std::move(*delivery));
    if (out_.size() == start) {
      out_.truncate(start_of_preamble);
      return false;
    }
    add_confirmations(start);
  }

  requested_ = {};
  last_sequence_ = sequence;
  if (sound_sender_.listens_privately() && has(Encoding::kFence) && !is_within_update()) {
    splitter_.split_if_long(out_, start, link.bytes_per_second());
  }
  const TimePoint now = Clock::now();
  if (rate_limit_) rate_limit_->fill(rate_limit_->slot_for(now));
  if (probing) link.count_probe(now);
  link.count_update(out_.size() - start, now);
  if (!is_within_update()) end_update();
  return true;
}

void Session::write_portion() {
  const TimePoint start_time = Clock::now();
  const std::size_t start = out_.size();
  if (kept_) {
    sender_.write_portion(*kept_, encoders_, out_);
  } else {
    const std::optional<Delivery> newest = mailbox_.take_current();
    awaits_picture_ = !newest;
    if (!newest) return;
    const bool resized = newest->picture.pixels.size != size_;
    sender_.send_again(resized ? rect_of(size_) : newest->changes.all());
    sender_.write_portion(newest->picture, encoders_, out_);
  }
  sender_.link().count_portion(out_.size() - start);
  unreported_.encode_time += Clock::now() - start_time;
  if (!is_within_update()) end_update();
}

// To the link, each part is an update with an ack of its own.
void Session::write_part() {
  Link& link = sender_.link();
  const std::size_t start = out_.size();
  splitter_.write_part(out_, link.bytes_per_second());
  if (!has(Encoding::kFence)) return;
  link.count_update(out_.size() - start, Clock::now());
  request_ack();
}

void Session::end_update() {
  kept_.reset();
  if (has(Encoding::kFence)) request_ack();
  for (const rfb::ClientMessage& message : postponed_) dispatch(message);
  postponed_.clear();
}

// Returns whether the size needed an update of its own.
bool Session::write_new_size(Size size) {
  if (size == size_) return false;
  size_ = size;
  sender_.start_over(size);
  if (encoders_.is_private()) return false;
  if (uses_layouts()) {
    rfb::write_extended_desktop_size(size, out_);
    has_layout_ = true;
  } else if (has(Encoding::kDesktopSize)) {
    rfb::write_desktop_size(size, out_);
  } else {
    throw Error(fmt::format("the screen is now {}x{} and this viewer cannot resize; connect again",
                            size.width, size.height));
  }
  return true;
}

void Session::write_pixels(Delivery delivery) {
  const TimePoint start = Clock::now();
  unreported_.frames_skipped += delivery.skipped;
  // Quality need not pay for frames that the viewer does not want.
  if (rate_limit_)
    delivery.picture.interval =
        std::max(delivery.picture.interval, from_seconds(1 / rate_limit_->rate().fps()));
  const Picture picture = delivery.picture;
  if (sender_.write(std::move(delivery), wanted_area(), encoders_, out_, start)) ++unreported_.frames_sent;
  if (is_within_update()) kept_ = group_.keep(picture);
  mailbox_.request_analysis(encoders_.is_private() ? sender_.analysis_request() : AnalysisRequest{});
  unreported_.encode_time += Clock::now() - start;
}

void Session::request_ack() { rfb::write(rfb::Fence{rfb::kFenceRequest | rfb::kFenceBlockBefore}, out_); }

void Session::flush() {
  if (out_.empty()) return;
  const TimePoint start = Clock::now();
  connection_.write(out_.span());
  last_sent_ = Clock::now();
  unreported_.send_time = last_sent_ - start;
  unreported_.bytes_sent = out_.size();
  unreported_.round_trip = sender_.link().round_trip();
  member_.report(unreported_);
  unreported_ = {};
  out_.clear();
}

}  // namespace framewire
