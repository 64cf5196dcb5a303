#include "feed/mailbox.hpp"

#include <algorithm>
#include <utility>

#include "feed/waiting.hpp"

namespace framewire {

Mailbox::Mailbox(std::shared_ptr<Hub> hub, Options options)
    : hub_(std::move(hub)), options_(std::move(options)) {
  const std::lock_guard lock(hub_->mutex_);
  start_over_locked();
  hub_->mailboxes_.push_back(this);
  hub_->notify_of_demand();
}

Mailbox::~Mailbox() {
  const std::lock_guard lock(hub_->mutex_);
  std::erase(hub_->mailboxes_, this);
  hub_->notify_of_demand();
}

std::optional<Delivery> Mailbox::take() {
  const std::lock_guard lock(hub_->mutex_);
  std::optional<Delivery> delivery = untaken_ > 0 ? take_locked() : std::nullopt;
  set_ready_at_locked(Clock::now());
  return delivery;
}

std::optional<Delivery> Mailbox::take(TimePoint deadline, const std::stop_token& stop) {
  const TimePoint now = Clock::now();
  // There is no time to wait for a fresh picture, so there must always be one.
  constexpr Duration kShortestWait = 10ms;
  const bool polling = deadline < now + kShortestWait;
  std::unique_lock lock(hub_->mutex_);
  set_ready_at_locked(now);
  const auto ready = [this] {
    return has_picture_locked() || status_changed_ || hub_->status_.state == Status::State::kEnded;
  };
  wait_on(ready_, lock, stop, deadline, ready);
  status_changed_ = false;
  std::optional<Delivery> delivery = untaken_ > 0 ? take_locked() : std::nullopt;
  if (polling) set_ready_at_locked(Clock::now());
  return delivery;
}

void Mailbox::set_ready_at(TimePoint time) {
  const std::lock_guard lock(hub_->mutex_);
  set_ready_at_locked(time == kNever ? kNever : std::max(time, Clock::now()));
}

void Mailbox::set_ready_at_locked(TimePoint time) {
  forecast_.set_ready_at(time);
  if (hub_->holding_back_) hub_->demanded_.notify_all();
}

std::optional<Delivery> Mailbox::take_current() {
  const std::lock_guard lock(hub_->mutex_);
  awaits_current_ = !shown_notice() && hub_->newest_ && Clock::now() >= hub_->newest_expires_at_;
  return awaits_current_ ? std::nullopt : take_locked();
}

bool Mailbox::has_picture() const {
  const std::lock_guard lock(hub_->mutex_);
  return has_picture_locked();
}

bool Mailbox::has_picture_locked() const {
  return (untaken_ > 0 || awaits_current_) && (shown_notice() || Clock::now() < hub_->newest_expires_at_);
}

void Mailbox::set_moves(bool wanted) {
  const std::lock_guard lock(hub_->mutex_);
  options_.moves = wanted;
  if (!wanted) changes_ = {.dirty = changes_.all()};
}

void Mailbox::request_analysis(AnalysisRequest request) {
  const std::lock_guard lock(hub_->mutex_);
  analysis_request_ = std::move(request);
}

void Mailbox::set_notices(bool wanted) {
  const std::lock_guard lock(hub_->mutex_);
  const Notice* before = shown_notice();
  options_.notices = wanted;
  if (shown_notice() != before) start_over_locked();
}

void Mailbox::set_own_notice(Notice notice) {
  const std::lock_guard lock(hub_->mutex_);
  if (notice == own_notice_) return;
  own_notice_ = std::move(notice);
  if (options_.notices) start_over_locked();
}

void Mailbox::start_over() {
  const std::lock_guard lock(hub_->mutex_);
  start_over_locked();
}

void Mailbox::start_over_locked() {
  whole_ = true;
  changes_ = {};
  const bool has_size = is_valid(hub_->last_size_) || is_valid(options_.size_without_picture);
  const bool has_any = shown_notice() ? has_size : hub_->newest_.has_value();
  untaken_ = has_any ? std::max<std::uint64_t>(untaken_, 1) : 0;
}

const Notice* Mailbox::shown_notice() const {
  if (!options_.notices) return nullptr;
  if (!own_notice_.text.empty()) return &own_notice_;
  return hub_->notice_.text.empty() ? nullptr : &hub_->notice_;
}

void Mailbox::add(const Changes& changes, bool whole) noexcept {
  ++untaken_;
  if (whole || whole_ || shown_notice()) return start_over_locked();
  try {
    if (options_.moves || changes.shifts.empty()) {
      changes_.append(changes);
    } else {
      changes_.append({.dirty = changes.all()});
    }
  } catch (const std::bad_alloc&) {
    start_over_locked();
  }
}

void Mailbox::notify() {
  ready_.notify_all();
  if (options_.on_ready) options_.on_ready();
}

std::optional<Delivery> Mailbox::take_locked() {
  const Notice* notice = shown_notice();
  std::optional<Picture> picture =
      notice ? hub_->picture_with(*notice, options_.size_without_picture) : hub_->newest_;
  if (!picture) return std::nullopt;
  forecast_.count_take(Clock::now());
  if (hub_->holding_back_) hub_->demanded_.notify_all();
  if (whole_) changes_.dirty = picture->pixels.bounds();
  std::optional<Delivery> delivery(std::in_place);
  delivery->picture = std::move(*picture);
  delivery->changes = std::move(changes_);
  delivery->skipped = untaken_ > 0 ? untaken_ - 1 : 0;
  changes_ = {};
  untaken_ = 0;
  whole_ = false;
  return delivery;
}

}  // namespace framewire
