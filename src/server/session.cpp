#include "server/session.hpp"

#include <fmt/format.h>

#include "rfb/server_messages.hpp"

namespace framewire {
namespace {

using rfb::Encoding;

// A viewer needs a size at once, even while the screen is locked.
constexpr Duration kFirstPicturePatience = 3s;
constexpr Size kSizeWithoutPicture{640, 480};

// Refinement goes in slices that take this long on the link, so that a new change never waits behind much.
constexpr Duration kRefinementSlice = 4ms;
constexpr double kExactPhotoBytesPerPx = 1.5;
constexpr std::int64_t kLeastRefinementPx = 8192;
// About 2 ms of coding, which the frame beside it can afford.
constexpr std::int64_t kMostRefinementBesideChangesPx = 32 * kTilePx;
// Under unbroken change, still areas get a slice this often.
constexpr Duration kRefinementTurn = 50ms;

// A wish for the whole screen holds for any size that the screen takes later.
Rect lasting(Rect area, Size screen) {
  return contains(area, rect_of(screen)) ? Rect{0, 0, kMaxSide, kMaxSide} : area;
}

}  // namespace

Session::Session(net::Connection& connection, const std::shared_ptr<Hub>& hub, SessionGroup& group,
                 int quality)
    : connection_(connection),
      hub_(hub),
      mailbox_(hub, {.on_ready = [&connection] { connection.wake(); }}),
      member_(group),
      writer_(group.shared_work()),
      quality_(quality) {}

void Session::run() {
  greet();
  while (true) {
    write_status();
    if (update_due() <= Clock::now()) write_update();
    flush();
    mailbox_.set_ready_at(wanted_area().empty() ? kNever : link_.ready_at(Clock::now()));
    receive(update_due());
  }
}

void Session::greet() {
  const TimePoint deadline = Clock::now() + kFirstPicturePatience;
  const auto may_come = [this] {
    const Status::State state = hub_->state();
    return state == Status::State::kStarting || state == Status::State::kRunning;
  };
  mailbox_.set_ready_at(Clock::now());
  // The bytes are kept for later: only the wait, which a close ends, matters here.
  while (!mailbox_.has_picture() && may_come() && Clock::now() < deadline && !parser_.room().empty()) {
    parser_.received(connection_.read_some(parser_.room(), deadline));
  }
  const std::optional<Delivery> first = mailbox_.take();
  size_ = first ? first->picture.pixels.size : kSizeWithoutPicture;
  backlog_.reset(size_);
  rfb::write_server_init(size_, "framewire", out_);
  // The first request shows the delay to a viewer that has no fences.
  link_.count_probe(Clock::now());
  receive({});
}

void Session::receive(TimePoint deadline) {
  const std::span<std::uint8_t> room = parser_.room();
  if (!room.empty()) parser_.received(connection_.read_some(room, deadline));
  while (const auto message = parser_.next())
    std::visit([this](const auto& each) { handle(each); }, *message);
}

void Session::handle(const rfb::SetPixelFormat& message) {
  writer_.set_pixel_format(message.format);
  backlog_.reset(size_);
}

void Session::handle(const rfb::SetEncodings& message) {
  const auto can_push = [](const rfb::SetEncodings& abilities) {
    return abilities.has(Encoding::kFence) && abilities.has(Encoding::kContinuousUpdates);
  };
  const rfb::SetEncodings before = std::exchange(abilities_, message);
  if (message.has(Encoding::kFence) != before.has(Encoding::kFence)) {
    link_.forget_in_flight();
    // A first fence shows the viewer that we know them, and us the delay.
    if (message.has(Encoding::kFence)) {
      request_ack();
      link_.count_probe(Clock::now());
    }
  }
  // Without fences nothing would hold a push back.
  if (can_push(message) && !can_push(before)) rfb::write_end_of_continuous_updates(out_);
  if (!can_push(message)) continuous_ = {};

  const bool was_framewire = writer_.is_framewire();
  writer_.set_encodings(message);
  // What it got before may have been in fewer colours.
  if (writer_.is_framewire() != was_framewire) backlog_.reset(size_);
  mailbox_.set_moves(writer_.can_copy());
}

void Session::handle(const rfb::UpdateRequest& message) {
  if (!abilities_.has(Encoding::kFence)) link_.count_ack(Clock::now());
  requested_ = bounding(requested_, lasting(message.area, size_));
  if (message.incremental) return;
  backlog_.add_missing(intersection(message.area, rect_of(size_)));
  owes_layout_ = abilities_.has(Encoding::kExtendedDesktopSize);
}

void Session::handle(const rfb::EnableContinuousUpdates& message) {
  if (!abilities_.has(Encoding::kFence)) throw ProtocolError("it asks for continuous updates without fences");
  continuous_ = message.enable ? lasting(message.area, size_) : Rect{};
  if (!message.enable) rfb::write_end_of_continuous_updates(out_);
}

void Session::handle(const rfb::Fence& message) {
  if ((message.flags & rfb::kFenceRequest) != 0) {
    rfb::write(message.reply(), out_);
  } else {
    link_.count_ack(Clock::now());
  }
}

void Session::handle(const rfb::SetDesktopSize& /*message*/) {
  owes_resize_refusal_ = abilities_.has(Encoding::kExtendedDesktopSize);
}

Rect Session::wanted_area() const { return intersection(bounding(requested_, continuous_), rect_of(size_)); }

TimePoint Session::update_due() const {
  const Rect area = wanted_area();
  if (area.empty()) return kNever;
  const bool news = owes_layout_ || owes_resize_refusal_ || mailbox_.has_picture();
  if (!news && awaits_picture_) return kNever;
  return std::max(link_.ready_at(Clock::now()),
                  news || backlog_.is_missing(area) ? TimePoint{} : backlog_.refinement_due(area));
}

void Session::write_status() {
  if (!writer_.is_framewire() || wanted_area().empty()) return;
  const Status::State state = hub_->state();
  const bool stopped = state == Status::State::kPaused || state == Status::State::kEnded;
  const std::string reason = stopped ? hub_->status().reason : "";
  if (std::exchange(paused_reason_, reason) != reason) EncoderSet::write_status(size_, reason, out_);
}

void Session::write_update() {
  // These two leave the request open: a viewer that asks only once must still get its pixels.
  if (std::exchange(owes_resize_refusal_, false)) rfb::write_resize_refusal(size_, out_);
  if (std::exchange(owes_layout_, false)) rfb::write_extended_desktop_size(size_, out_);

  std::optional<Delivery> delivery = mailbox_.take_current();
  awaits_picture_ = !delivery;
  if (!delivery) return;
  const std::size_t before_probe = out_.size();
  const bool probing = abilities_.has(Encoding::kFence) && link_.wants_probe(Clock::now());
  if (probing) request_ack();
  const std::size_t start = out_.size();
  if (!write_new_size(delivery->picture.pixels.size)) write_pixels(std::move(*delivery), Clock::now());
  if (out_.size() == start) return out_.truncate(before_probe);

  requested_ = {};
  if (abilities_.has(Encoding::kFence)) request_ack();
  const TimePoint now = Clock::now();
  if (probing) link_.count_probe(now);
  link_.count_update(out_.size() - start, now);
}

// Returns whether the size needed an update of its own.
bool Session::write_new_size(Size size) {
  if (std::exchange(size_, size) == size) return false;
  backlog_.reset(size);
  if (writer_.is_framewire()) return false;
  if (abilities_.has(Encoding::kExtendedDesktopSize)) {
    rfb::write_extended_desktop_size(size, out_);
  } else if (abilities_.has(Encoding::kDesktopSize)) {
    rfb::write_desktop_size(size, out_);
  } else {
    throw Error(fmt::format("the screen is now {}x{} and this viewer cannot resize; connect again",
                            size.width, size.height));
  }
  return true;
}

void Session::write_pixels(Delivery delivery, TimePoint now) {
  const Picture& picture = delivery.picture;
  const bool changed = !delivery.changes.empty();
  Job job =
      backlog_.plan(std::move(delivery.changes), wanted_area(), refinement_budget_px(changed, now), now);
  if (job.moves.empty() && job.dirty.empty() && job.refine.empty()) return;
  job.picture = picture.pixels;
  job.sequence = picture.sequence;
  job.step = quality_.step();

  const std::size_t start = out_.size();
  const Region lossy = writer_.write(job, out_);
  backlog_.add_lossy(lossy, now);
  if (!job.refine.empty()) {
    last_refinement_ = now;
  } else if (!lossy.empty()) {
    quality_.adapt(out_.size() - start, picture.interval, link_.bytes_per_second());
  }

  unreported_.frames_sent += job.moves.empty() && job.dirty.empty() ? 0 : 1;
  unreported_.frames_skipped += delivery.skipped;
  unreported_.encode_time += Clock::now() - now;
}

std::int64_t Session::refinement_budget_px(bool alongside_changes, TimePoint now) const {
  if (alongside_changes && now < last_refinement_ + kRefinementTurn) return 0;
  // While nothing changes, a slice also fills the time that its ack takes to come back.
  const Duration slice =
      kRefinementSlice +
      (alongside_changes ? Duration{} : std::min(link_.base_round_trip(), kRefinementTurn));
  const double bytes = link_.bytes_per_second() * to_seconds(slice);
  const auto pixels = std::max(kLeastRefinementPx, static_cast<std::int64_t>(bytes / kExactPhotoBytesPerPx));
  return alongside_changes ? std::min(pixels, kMostRefinementBesideChangesPx) : pixels;
}

void Session::request_ack() { rfb::write(rfb::Fence{rfb::kFenceRequest | rfb::kFenceBlockBefore}, out_); }

void Session::flush() {
  if (out_.empty()) return;
  const TimePoint start = Clock::now();
  connection_.write(out_.span());
  unreported_.send_time = Clock::now() - start;
  unreported_.bytes_sent = out_.size();
  unreported_.round_trip = link_.round_trip();
  member_.report(std::exchange(unreported_, {}));
  out_.clear();
}

}  // namespace framewire
