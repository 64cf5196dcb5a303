#include "server/session.hpp"

#include <fmt/format.h>

#include <array>
#include <cmath>

#include "rfb/server_messages.hpp"

namespace framewire {
namespace {

using rfb::Encoding;

// A viewer needs a size at once, even while the screen is locked.
constexpr Duration kFirstPicturePatience = 3s;
constexpr Size kSizeWithoutPicture{640, 480};

// A request for the whole screen holds for any size that the screen takes later.
Rect lasting(Rect area, Size screen) {
  return contains(area, rect_of(screen)) ? Rect{0, 0, kMaxSide, kMaxSide} : area;
}

rfb::ShareStatus share_status_of(const Hub& hub) {
  using State = rfb::ShareStatus::State;
  // Asked first, since a status that runs may hold a reason, which it would take memory to copy.
  if (hub.state() == Status::State::kRunning) return {};
  const Status status = hub.status();
  if (status.state == Status::State::kPaused) return {State::kPaused, status.code, status.reason};
  if (status.state == Status::State::kEnded) return {State::kEnded, ErrorCode::kShareEnded, status.reason};
  return {};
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
      mailbox_(hub, {.on_ready = [&connection] { connection.wake(); }}),
      member_(group),
      server_stop_(group.stop_token()),
      encoders_(group.shared_work()),
      sender_(quality) {}

void Session::run() {
  const std::stop_callback on_stop(server_stop_, [this] { connection_.wake(); });
  connection_.enable_write_queue();
  greet();
  while (!server_stop_.stop_requested()) {
    write_status();
    if (update_due() <= Clock::now()) write_update();
    if (out_.empty() && heartbeat_due() <= Clock::now()) rfb::write_extension(rfb::Heartbeat{}, out_);
    flush();
    mailbox_.set_ready_at(can_take_update() ? sender_.link().ready_at(Clock::now()) : kNever);
    receive(std::min(update_due(), heartbeat_due()));
  }
  say_goodbye();
}

// Closing first could reset the connection, and the viewer would lose the message.
void Session::say_goodbye() {
  if (!has(Encoding::kExtensionMessages)) throw net::ConnectionClosed("the server stopped");
  rfb::write_extension(rfb::Goodbye{}, out_);
  flush();
  for (std::array<std::uint8_t, 256> ignored{};;) connection_.read_some(ignored, kNever);
}

void Session::greet() {
  const TimePoint deadline = Clock::now() + kFirstPicturePatience;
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
  sender_.start_over(size_);
  rfb::write_server_init(size_, "framewire", out_);
  // The first request shows the delay to a viewer that has no fences.
  sender_.link().count_probe(Clock::now());
  receive({});
}

void Session::receive(TimePoint deadline) {
  const std::span<std::uint8_t> room = parser_.room();
  if (!room.empty()) parser_.received(connection_.read_some(room, deadline));
  while (const auto message = parser_.next())
    std::visit([this](const auto& each) { handle(each); }, *message);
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
}

void Session::handle(const rfb::UpdateRequest& message) {
  if (!has(Encoding::kFence)) sender_.link().count_ack(Clock::now());
  requested_ = bounding(requested_, lasting(message.area, size_));
  if (message.incremental) return;
  sender_.send_again(intersection(message.area, rect_of(size_)));
  owes_layout_ = has(Encoding::kExtendedDesktopSize);
}

void Session::handle(const rfb::EnableContinuousUpdates& message) {
  if (!has(Encoding::kFence)) throw ProtocolError("it asks for continuous updates without fences");
  continuous_ = message.enable ? lasting(message.area, size_) : Rect{};
  if (!message.enable) rfb::write_end_of_continuous_updates(out_);
}

void Session::handle(const rfb::Fence& message) {
  if ((message.flags & rfb::kFenceRequest) != 0) {
    rfb::write(message.reply(), out_);
  } else {
    sender_.link().count_ack(Clock::now());
  }
}

void Session::handle(const rfb::SetDesktopSize& /*message*/) {
  owes_resize_refusal_ = has(Encoding::kExtendedDesktopSize);
}

Rect Session::wanted_area() const { return intersection(bounding(requested_, continuous_), rect_of(size_)); }

bool Session::can_take_update() const { return !wanted_area().empty() && connection_.queued_bytes() == 0; }

TimePoint Session::update_due() const {
  if (!can_take_update()) return kNever;
  const bool something_new = owes_layout_ || owes_resize_refusal_ || mailbox_.has_picture();
  if (!something_new && awaits_picture_) return kNever;
  return sender_.due(wanted_area(), something_new, Clock::now());
}

TimePoint Session::heartbeat_due() const {
  const bool silent = has(Encoding::kExtensionMessages) && connection_.queued_bytes() == 0;
  return silent ? last_sent_ + rfb::kHeartbeatInterval : kNever;
}

void Session::write_status() {
  const bool extended = has(Encoding::kExtensionMessages);
  if (const double fps = hub_->fps(); extended && fps != fps_) {
    fps_ = fps;
    rfb::write_extension(rfb::Rate{static_cast<std::uint32_t>(std::lround(fps * 1000))}, out_);
  }

  // Without those messages the status is a kind of update, for which the viewer must have asked.
  if (!extended && (!encoders_.is_private() || wanted_area().empty())) return;
  const rfb::ShareStatus status = share_status_of(*hub_);
  if (status == status_) return;
  status_ = status;
  if (extended) {
    rfb::write_extension(status, out_);
  } else {
    EncoderSet::write_status(size_, status.reason, out_);
  }
}

void Session::write_update() {
  // These two leave the request open: a viewer that asks only once must still get its pixels.
  if (owes_resize_refusal_) rfb::write_resize_refusal(size_, out_);
  if (owes_layout_) rfb::write_extended_desktop_size(size_, out_);
  owes_resize_refusal_ = false;
  owes_layout_ = false;

  std::optional<Delivery> delivery = mailbox_.take_current();
  awaits_picture_ = !delivery;
  if (!delivery) return;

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
  if (!write_new_size(delivery->picture.pixels.size)) write_pixels(std::move(*delivery));
  if (out_.size() == start) return out_.truncate(start_of_preamble);

  requested_ = {};
  last_sequence_ = sequence;
  if (has(Encoding::kFence)) request_ack();
  const TimePoint now = Clock::now();
  if (probing) link.count_probe(now);
  link.count_update(out_.size() - start, now);
}

// Returns whether the size needed an update of its own.
bool Session::write_new_size(Size size) {
  if (size == size_) return false;
  size_ = size;
  sender_.start_over(size);
  if (encoders_.is_private()) return false;
  if (has(Encoding::kExtendedDesktopSize)) {
    rfb::write_extended_desktop_size(size, out_);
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
  if (sender_.write(std::move(delivery), wanted_area(), encoders_, out_, start)) ++unreported_.frames_sent;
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
