#include "feed/picture_hub.hpp"

#include <algorithm>
#include <array>
#include <cassert>
#include <utility>

#include "base/waiting.hpp"
#include "image/cursor.hpp"
#include "motion/step.hpp"

namespace framewire {

void PictureHub::publish(Versions versions, const Changes& changes, const Changes& painted_changes) {
  // Declared before the lock, since the last owner of a buffer may take long to free it.
  std::optional<Versions> replaced;
  const std::lock_guard lock(mutex_);
  replaced = is_withholding_ ? std::exchange(withheld_, std::move(versions))
                             : publish_locked(std::move(versions), changes, painted_changes);
}

void PictureHub::set_withholding(bool withholds) {
  std::optional<Versions> replaced;  // freed after the lock, as in publish()
  const std::lock_guard lock(mutex_);
  is_withholding_ = withholds;
  if (withholds || !withheld_) return;
  Versions versions = *std::exchange(withheld_, std::nullopt);
  versions.picture.time = Clock::now();
  const Changes everything{.dirty = versions.picture.pixels.bounds()};
  replaced = publish_locked(std::move(versions), everything, everything);
}

// Returns what was the newest.
std::optional<PictureHub::Versions> PictureHub::publish_locked(Versions versions, const Changes& changes,
                                                               const Changes& painted_changes) {
  ++published_count_;
  Picture& picture = versions.picture;
  picture.sequence = ++last_sequence_;
  last_size_ = picture.pixels.size;
  if (!picture.only_refines) ++change_count_;
  picture.change_count = change_count_;
  // A receiver estimates some times and reads others from the clock, but a feed's times never go back.
  if (newest_) picture.time = std::max(picture.time, newest_->picture.time);
  picture.period = period();
  if (versions.painted) {
    versions.painted->sequence = ++last_sequence_;
    versions.painted->time = picture.time;
    versions.painted->period = picture.period;
    versions.painted->change_count = change_count_;
  }
  const bool is_whole = !newest_ || newest_->picture.pixels.size != picture.pixels.size;
  std::optional<Versions> replaced = std::exchange(newest_, std::move(versions));

  const bool was_held_back = hold_back_.refresh_newest();
  for (Subscription* each : subscriptions_) {
    // A consumer that has not come for the picture before knows already that it has one to take.
    const bool is_news = !each->untaken.has_picture() || was_held_back || each->draws_cursor;
    if (!each->draws_cursor) {
      each->untaken.add(painted_changes, is_whole);
    } else if (is_whole || !changes.empty()) {
      each->untaken.add(changes, is_whole);
    }
    if (is_news) each->wake();
  }
  return replaced;
}

void PictureHub::set_fps(double fps) {
  assert(fps > 0);
  const std::lock_guard lock(mutex_);
  fps_ = fps;
}

Demand PictureHub::demand() const {
  const std::lock_guard lock(mutex_);
  const auto keeps_moves = [](const Subscription* each) { return each->untaken.keeps_moves(); };
  const auto bare_count = std::ranges::count(subscriptions_, true, &Subscription::draws_cursor);
  return {.status = needs_.has_any(),
          .frames = needs_.pictures > 0,
          .moves = std::ranges::any_of(subscriptions_, keeps_moves),
          .painted_cursor = bare_count<std::ssize(subscriptions_), .bare_pictures = bare_count> 0};
}

AnalysisRequest PictureHub::analysis_request() const {
  // A consumer that is further behind would skip the picture that is analysed for it.
  constexpr std::uint64_t kMaxUntaken = 4;
  const std::lock_guard lock(mutex_);
  SmallList<const AnalysisRequest*, 64> requests;
  for (const Subscription* each : subscriptions_) {
    if (each->untaken.picture_count() <= kMaxUntaken) requests.push_back(&each->analysis_request);
  }

  AnalysisRequest all;
  std::array<std::int64_t, kCoarsestStep + 1> requested_px{};
  for (const AnalysisRequest* request : requests) {
    all.yuv = all.yuv || request->yuv;
    requested_px[request->motion_step] += request->motion_area.area();
  }
  all.motion_step = static_cast<int>(std::ranges::max_element(requested_px) - requested_px.begin());
  for (const AnalysisRequest* request : requests) {
    if (request->motion_step == all.motion_step) all.motion_area |= request->motion_area;
  }
  return all;
}

void PictureHub::set_on_demand(std::function<void()> wake) {
  const std::lock_guard lock(mutex_);
  on_demand_ = std::move(wake);
}

bool PictureHub::wait_for_demand(const std::stop_token& stop, TimePoint deadline) {
  std::unique_lock lock(mutex_);
  wait_on(demand_changed_, lock, stop, deadline, [this] { return needs_.has_any(); });
  return needs_.has_any();
}

bool PictureHub::hold_back(Duration lead, TimePoint deadline, const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  // The first picture is made at once, since it proves the status and gives consumers the size.
  return newest_ && hold_back_.sleep({lead, period(), deadline}, lock, stop);
}

Duration PictureHub::time_held_back() const {
  const std::scoped_lock lock(mutex_);
  return hold_back_.time_slept();
}

void PictureHub::confirm_newest() {
  const std::lock_guard lock(mutex_);
  if (!hold_back_.refresh_newest()) return;
  for (Subscription* each : subscriptions_) {
    if (has_picture_locked(*each)) each->wake();
  }
}

void PictureHub::expect_looks() {
  const std::lock_guard lock(mutex_);
  looks_.are_expected = true;
}

std::optional<LookNumbers> PictureHub::wanted_looks() const {
  const std::lock_guard lock(mutex_);
  return looks_.is_any_wanted() ? std::optional(looks_.asked) : std::nullopt;
}

bool PictureHub::wait_for_look_at_once(TimePoint deadline, const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  wait_on(demand_changed_, lock, stop, deadline, [this] { return looks_.is_any_wanted_at_once(); });
  return looks_.is_any_wanted_at_once();
}

void PictureHub::finish_looks(LookNumbers done) {
  std::unique_lock lock(mutex_);
  for (const LookKind kind : {LookKind::kPresent, LookKind::kExact}) {
    looks_.done.of(kind) = std::clamp(done.of(kind), looks_.done.of(kind), looks_.asked.of(kind));
  }
  hold_back_.refresh_newest();
  for (Subscription* each : subscriptions_) each->wake();
  lock.unlock();
  look_done_.notify_all();
}

Look PictureHub::ask_for_look(LookKind kind, LookPace pace) {
  const std::lock_guard lock(mutex_);
  if (!looks_.are_expected) return {kind, 0};
  const Look look{kind, ++looks_.asked.of(kind)};
  if (pace == LookPace::kAtOnce) looks_.last_at_once = look;
  announce_demand_locked();
  return look;
}

bool PictureHub::is_done(Look look) const {
  const std::lock_guard lock(mutex_);
  return looks_.is_done(look);
}

bool PictureHub::wait_for(Look look, TimePoint deadline, const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  wait_on(look_done_, lock, stop, deadline, [&] { return looks_.is_done(look) || has_ended_; });
  return looks_.is_done(look) && !has_ended_;
}

bool PictureHub::rest_unless_needed(Need need) {
  std::array<std::optional<Versions>, 2> dropped;  // freed after the lock, as in publish()
  const std::lock_guard lock(mutex_);
  if (need == Need::kPictures ? needs_.pictures > 0 : needs_.has_any()) return false;
  dropped = {std::exchange(newest_, std::nullopt), std::exchange(withheld_, std::nullopt)};
  for (Subscription* each : subscriptions_) each->untaken.start_over(false);
  return true;
}

void PictureHub::announce_status(bool has_ended) {
  const std::lock_guard lock(mutex_);
  has_ended_ = has_ended_ || has_ended;
  look_done_.notify_all();
  for (Subscription* each : subscriptions_) {
    each->has_status_news = true;
    each->wake();
  }
}

void PictureHub::wake_consumers() {
  const std::lock_guard lock(mutex_);
  for (Subscription* each : subscriptions_) each->wake();
}

double PictureHub::fps() const {
  const std::lock_guard lock(mutex_);
  return fps_;
}

std::uint64_t PictureHub::published_count() const {
  const std::lock_guard lock(mutex_);
  return published_count_;
}

std::optional<Picture> PictureHub::newest() const {
  const std::lock_guard lock(mutex_);
  return newest_ ? std::optional(newest_->of(/*draws_cursor=*/false)) : std::nullopt;
}

Cursor PictureHub::cursor() const {
  const std::lock_guard lock(mutex_);
  return newest_ ? newest_->picture.cursor : Cursor{};
}

Size PictureHub::last_size() const {
  const std::lock_guard lock(mutex_);
  return last_size_;
}

void PictureHub::stamp(Picture& picture) {
  const std::lock_guard lock(mutex_);
  picture.sequence = ++last_sequence_;
  picture.period = period();
}

void PictureHub::add_need(Need need) {
  const std::lock_guard lock(mutex_);
  ++needs_.of(need);
  announce_demand_locked();
}

void PictureHub::remove_need(Need need) {
  const std::lock_guard lock(mutex_);
  assert(needs_.of(need) > 0);
  --needs_.of(need);
  announce_demand_locked();
}

void PictureHub::announce_demand_locked() {
  demand_changed_.notify_all();
  hold_back_.reconsider();
  if (on_demand_) on_demand_();
}

void PictureHub::subscribe(Subscription& subscription) {
  const std::lock_guard lock(mutex_);
  subscription.untaken.start_over(newest_.has_value());
  subscriptions_.push_back(&subscription);
  hold_back_.reconsider();
}

void PictureHub::unsubscribe(Subscription& subscription) {
  const std::lock_guard lock(mutex_);
  std::erase(subscriptions_, &subscription);
  hold_back_.reconsider();
}

std::optional<Delivery> PictureHub::take(Subscription& subscription) {
  const std::lock_guard lock(mutex_);
  auto delivery = subscription.untaken.has_picture() ? deliver_locked(subscription) : std::nullopt;
  set_ready_at_locked(subscription, Clock::now());
  return delivery;
}

std::optional<Delivery> PictureHub::take(Subscription& subscription, TimePoint deadline,
                                         const std::stop_token& stop) {
  // A shorter wait leaves no time to grab a fresh picture, so the producer must always have one ready.
  constexpr Duration kShortestWait = 10ms;
  const TimePoint now = Clock::now();
  const bool is_polling = deadline < now + kShortestWait;
  std::unique_lock lock(mutex_);
  set_ready_at_locked(subscription, now);
  wait_on(subscription.woken, lock, stop, deadline,
          [&] { return has_picture_locked(subscription) || subscription.has_status_news || has_ended_; });
  subscription.has_status_news = false;
  auto delivery = subscription.untaken.has_picture() ? deliver_locked(subscription) : std::nullopt;
  if (is_polling) set_ready_at_locked(subscription, Clock::now());
  return delivery;
}

std::optional<Delivery> PictureHub::take_current(Subscription& subscription) {
  const std::lock_guard lock(mutex_);
  subscription.awaits_confirmation = newest_ && !hold_back_.is_newest_fresh();
  return subscription.awaits_confirmation ? std::nullopt : deliver_locked(subscription);
}

std::optional<Delivery> PictureHub::take_newest(Subscription& subscription) {
  const std::lock_guard lock(mutex_);
  return deliver_locked(subscription);
}

std::optional<Delivery> PictureHub::deliver_locked(Subscription& subscription) {
  if (!newest_) return std::nullopt;
  subscription.forecast.count_take(Clock::now());
  hold_back_.reconsider();
  return subscription.untaken.deliver(newest_->of(subscription.draws_cursor));
}

bool PictureHub::has_picture(const Subscription& subscription) const {
  const std::lock_guard lock(mutex_);
  return has_picture_locked(subscription);
}

bool PictureHub::has_untaken_changes(const Subscription& subscription) const {
  const std::lock_guard lock(mutex_);
  return subscription.untaken.has_picture();
}

bool PictureHub::has_picture_locked(const Subscription& subscription) const {
  return newest_ && subscription.lacks_newest() && hold_back_.is_newest_fresh();
}

void PictureHub::set_ready_at(Subscription& subscription, TimePoint time) {
  const std::lock_guard lock(mutex_);
  set_ready_at_locked(subscription, time == kNever ? kNever : std::max(time, Clock::now()));
}

void PictureHub::set_ready_at_locked(Subscription& subscription, TimePoint time) {
  subscription.forecast.set_ready_at(time);
  hold_back_.reconsider();
}

void PictureHub::set_moves(Subscription& subscription, bool wanted) {
  const std::lock_guard lock(mutex_);
  subscription.untaken.set_keeps_moves(wanted);
}

void PictureHub::set_draws_cursor(Subscription& subscription, bool draws) {
  const std::lock_guard lock(mutex_);
  if (std::exchange(subscription.draws_cursor, draws) == draws || !newest_ || !newest_->painted) return;
  const Picture& picture = newest_->picture;
  subscription.untaken.add({.dirty = cursor_area(picture.cursor, picture.pixels.size)}, /*is_whole=*/false);
}

void PictureHub::start_over(Subscription& subscription) {
  const std::lock_guard lock(mutex_);
  subscription.untaken.start_over(newest_.has_value());
}

void PictureHub::request_analysis(Subscription& subscription, AnalysisRequest request) {
  assert(request.motion_step >= 0 && request.motion_step <= kCoarsestStep);
  const std::lock_guard lock(mutex_);
  subscription.analysis_request = std::move(request);
}

}  // namespace framewire
