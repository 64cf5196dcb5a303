#include "server/link_rate.hpp"

#include <algorithm>
#include <cmath>

namespace framewire {
namespace {

// The time of a smaller update says more about the scheduler than about the link.
constexpr std::size_t kLeastTellingBytes = 8000;
// The quickest update is a little quicker than most, and a link that never rests delays its acks too.
constexpr double kTrustInSpeed = 0.9;
// One quick update may only have been passed in a burst, so each lifts the rate by no more than this factor.
constexpr double kMostRise = 1.3;
constexpr Duration kLeastTolerance = 12ms;
constexpr Duration kTellingBusyTime = 70ms;
// Acks that come in bunches are waited for, but no longer than this.
constexpr Duration kLongestAckGap = 60ms;
// How soon the ceiling doubles after a first setback, and at the least and the most after further ones at the
// same rate.
constexpr Duration kFirstDoublingTime = 500ms;
constexpr Duration kDoublingTimeOnFasterLink = 750ms;
constexpr Duration kLeastConfirmedDoublingTime = 5s;
constexpr Duration kLongestDoublingTime = 10s;
// Two rates within this factor of each other are taken for the same.
constexpr double kSameRateFactor = 1.35;
constexpr double kProbingFactor = 1.1;
// A run of late updates that delivers less than the rate over this factor may have been a stall.
constexpr double kStallFactor = 3;
// A setback this soon after a recovery shows that the link had only passed a burst.
constexpr Duration kFalseRecoveryTime = 1s;
// Updates that take less than this under a ceiling are passed in a burst, and could not show a faster link.
constexpr Duration kLeastTellingTime = 3ms;
constexpr double kClearlyFasterFactor = 2;
// A lower rate is that of a viewer which was suspended, and the ceiling would take long to rise from it.
constexpr double kLeastBytesPerSecond = 8000;

double rate_of(std::size_t bytes, Duration time) {
  return std::max(static_cast<double>(bytes) / to_seconds(std::max<Duration>(time, 1us)),
                  kLeastBytesPerSecond);
}

bool is_same_rate(double a, double b) { return std::max(a, b) < kSameRateFactor * std::min(a, b); }

}  // namespace

// The cube keeps the ceiling near the known rate for most of the time, and then finds a much higher rate
// quickly.
double LinkRate::Ceiling::at(TimePoint now) const {
  if (doubling_time == Duration{}) return bytes_per_second;
  return bytes_per_second * (1 + std::pow(to_seconds(now - set_at) / to_seconds(doubling_time), 3));
}

double LinkRate::BusySpan::rate() const { return rate_of(bytes, end - start); }

Duration LinkRate::tolerance() const { return kLeastTolerance + ack_gap_; }

void LinkRate::count(const Transfer& transfer, TimePoint now) {
  if (transfer.sent > busy_.end) busy_ = {.start = transfer.sent};
  busy_.bytes += transfer.bytes + (busy_.updates > 0 ? transfer.other_bytes : 0);
  busy_.end = transfer.arrived;
  ++busy_.updates;

  const bool is_from_before_setback = setback_ && transfer.sent < setback_->began_at;
  const double planned_rate = is_from_before_setback ? setback_->bytes_per_second : bytes_per_second_;
  const Duration lateness =
      transfer.duration() - from_seconds(static_cast<double>(transfer.bytes) / planned_rate);
  const bool is_prompt = lateness <= kLeastTolerance;
  if (!is_prompt && shows_slower_link(transfer, lateness, now)) {
    if (!setback_ || busy_.start > setback_->began_at) setback_ = Setback{ceiling_, bytes_per_second_, now};
    set_ceiling(busy_.rate(), now);
  } else if (setback_) {
    review_setback(transfer, lateness, now);
  } else if (is_prompt) {
    look_for_faster_link(transfer, now);
  }
  if (is_prompt) {
    last_prompt_ack_ = now;
    ack_gap_ -= ack_gap_ / 256;
  }
  if (transfer.bytes >= kLeastTellingBytes) last_bytes_ = transfer.bytes;
  last_duration_ = transfer.duration();
  count_speed(transfer);

  const double speed =
      speed_count_ == 0 ? kMaxBytesPerSecond : kTrustInSpeed * *std::ranges::max_element(speeds_);
  bytes_per_second_ = std::min({speed, ceiling_.at(now), kMostRise * bytes_per_second_, kMaxBytesPerSecond});
}

// An update that waited behind another tells the speed only together with that other one.
void LinkRate::count_speed(const Transfer& transfer) {
  const double speed = std::max(rate_of(transfer.bytes, transfer.duration()), busy_.rate());
  if (busy_.bytes < kLeastTellingBytes && speed <= bytes_per_second_) return;
  speeds_.at(speed_count_++ % speeds_.size()) = speed;
}

// On a slower link the queue grows. One ack that is a little late may only have been held up.
bool LinkRate::shows_slower_link(const Transfer& transfer, Duration lateness, TimePoint now) const {
  if (transfer.duration() <= last_duration_) return false;
  if (busy_.bytes < kLeastTellingBytes || now - std::max(last_prompt_ack_, busy_.start) <= ack_gap_)
    return false;
  return lateness > 2 * kLeastTolerance || busy_.end - busy_.start >= kTellingBusyTime;
}

void LinkRate::set_ceiling(double bytes_per_second, TimePoint now) {
  const Ceiling& before = setback_->ceiling;
  // Only an attempt to exceed the ceiling can confirm it.
  const bool is_confirmed = is_same_rate(bytes_per_second, before.bytes_per_second) &&
                            before.at(setback_->began_at) > kProbingFactor * before.bytes_per_second;
  const Duration confirmed_time =
      std::clamp(2 * before.doubling_time, kLeastConfirmedDoublingTime, kLongestDoublingTime);
  ceiling_ = {bytes_per_second, now, is_confirmed ? confirmed_time : kFirstDoublingTime};
}

// The first update that is on time again shows whether the setback was only a hiccup.
void LinkRate::review_setback(const Transfer& transfer, Duration lateness, TimePoint now) {
  if (transfer.sent < setback_->began_at && lateness <= kLeastTolerance / 2) {
    // This update had the old size, so only the acks before it were held up.
    ack_gap_ = std::min(std::max(ack_gap_, (now - last_prompt_ack_) * 5 / 4), kLongestAckGap);
    ceiling_ = setback_->ceiling;
    // Acks are also held up by a queue of our own making, so the rise starts over.
    ceiling_.set_at = now;
  } else if (busy_.updates > 1) {
    // The link is still working off its queue, and may show that the first late acks were held up as well.
    if (busy_.rate() > ceiling_.bytes_per_second) set_ceiling(busy_.rate(), now);
    return;
  } else if (kStallFactor * ceiling_.bytes_per_second < setback_->bytes_per_second &&
             kSameRateFactor * rate_of(transfer.bytes, transfer.duration()) > setback_->bytes_per_second &&
             setback_->began_at > recovered_at_ + kFalseRecoveryTime) {
    recovered_at_ = now;
    ceiling_ = setback_->ceiling;
  }
  setback_.reset();
}

// An update that is suddenly much quicker than a run of like ones shows a faster link. On a link that only
// saves up for bursts, updates get quicker step by step.
void LinkRate::look_for_faster_link(const Transfer& transfer, TimePoint now) {
  if (ceiling_.doubling_time == Duration{} || busy_.updates > 1 || transfer.bytes < kLeastTellingBytes)
    return;
  const auto [slowest, quickest] = std::ranges::minmax(speeds_);
  const bool is_comparable = quickest <= kClearlyFasterFactor * slowest &&
                             quickest <= rate_of(transfer.bytes, kLeastTellingTime) &&
                             4 * transfer.bytes >= 3 * last_bytes_;
  const double gain = rate_of(transfer.bytes, transfer.duration()) / quickest;
  if (!is_comparable || gain <= kClearlyFasterFactor) return;
  // A link that has just been slow may be so again, so the ceiling goes only half the way at once.
  ceiling_ = {ceiling_.at(now) * std::sqrt(gain), now, kDoublingTimeOnFasterLink};
}

}  // namespace framewire
