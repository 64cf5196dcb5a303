#include "server/link.hpp"

#include <algorithm>
#include <cassert>

namespace framewire {
namespace {

// The time of a smaller update says more about the scheduler than about the link.
constexpr std::size_t kLargeUpdateBytes = 16'000;
// About the time to encode, so that the next update is ready as the link runs dry.
constexpr Duration kHeadStart = 2ms;
// Small updates get a probe this often; large ones always do.
constexpr Duration kProbeInterval = 250ms;
// A round trip is forgotten after one to two such windows.
constexpr Duration kDelayWindow = 500ms;
// An ack that follows another this closely has waited behind the other in a queue.
constexpr Duration kBunchedAcks = 1ms;
// From this many transfers on, the longest is left out of the rate.
constexpr std::size_t kTransfersWithAnOutlier = 3;

}  // namespace

TimePoint Link::ready_at(TimePoint now) const {
  if (in_flight_.empty()) return {};
  if (!has_room(now)) return kNever;
  const double rate = bytes_per_second();
  TimePoint idle_at = last_ack_ - base_round_trip();
  for (const Sent& sent : in_flight_) {
    idle_at = std::max(idle_at, sent.time) + from_seconds(static_cast<double>(sent.bytes) / rate);
  }
  return idle_at - kHeadStart;
}

// Two updates may always be in flight. More may be while their acks cannot have come back yet, unless the
// last round trip shows a queue.
bool Link::has_room(TimePoint now) const {
  const Duration delay = base_round_trip();
  std::size_t updates = 0;
  std::size_t overdue = 0;
  for (const Sent& sent : in_flight_) {
    updates += sent.bytes > 0 ? 1 : 0;
    overdue += sent.bytes > 0 && sent.time + delay <= now ? 1 : 0;
  }
  return updates < 2 || (overdue < 2 && updates < kMaxUpdatesInFlight && round_trip_ < 2 * delay);
}

bool Link::wants_probe(TimePoint now) const {
  return last_update_bytes_ >= kLargeUpdateBytes || now >= last_probe_ + kProbeInterval;
}

void Link::count_probe(TimePoint now) {
  in_flight_.push_back({.time = now, .on_idle_link = in_flight_.empty()});
  last_probe_ = now;
}

void Link::count_update(std::size_t bytes, TimePoint now) {
  assert(bytes > 0);
  const bool after_probe = !in_flight_.empty() && in_flight_.back().bytes == 0 && last_probe_ == now;
  in_flight_.push_back({bytes, now, in_flight_.empty(), after_probe});
  last_update_bytes_ = bytes;
}

void Link::count_ack(TimePoint now) {
  if (in_flight_.empty()) return;
  const Sent sent = in_flight_.front();
  in_flight_.erase(in_flight_.begin());

  // Time spent in a queue must not pass for delay, or more would be sent and the queue would grow.
  const Duration round_trip = now - sent.time;
  const bool is_probe = sent.bytes == 0;
  const bool unqueued = is_probe ? sent.on_idle_link || now - last_ack_ > kBunchedAcks
                                 : sent.on_idle_link && sent.bytes < kLargeUpdateBytes;
  if (unqueued || round_trip < base_round_trip()) sample_delay(round_trip, now);
  if (!is_probe) {
    round_trip_ = round_trip;
    sample_rate(sent, now);
  }
  last_ack_ = now;
}

void Link::sample_delay(Duration round_trip, TimePoint now) {
  if (now >= window_end_) {
    least_before_ = now < window_end_ + kDelayWindow ? least_now_ : std::nullopt;
    least_now_.reset();
    window_end_ = now + kDelayWindow;
  }
  least_now_ = std::min(least_now_.value_or(round_trip), round_trip);
}

void Link::sample_rate(const Sent& update, TimePoint now) {
  // Without a probe the start of the transfer is a guess. The cap keeps the link from seeming endlessly fast.
  const Duration delay = std::min(base_round_trip(), round_trip_ * 3 / 4);
  const bool start_is_known = update.after_probe || last_ack_ > update.time + base_round_trip();
  const TimePoint start = start_is_known ? last_ack_ : update.time + delay;
  const Transfer transfer{static_cast<double>(update.bytes), std::max(to_seconds(now - start), 1e-6)};

  // A transfer that is short beside its uncertainty only shows that the link is at least this fast.
  const bool lower_bound = update.bytes < kLargeUpdateBytes || (!start_is_known && delay < base_round_trip());
  if (lower_bound && transfer.bytes <= bytes_per_second() * transfer.seconds) return;
  transfers_[transfer_count_ % transfers_.size()] = transfer;
  ++transfer_count_;
}

Duration Link::base_round_trip() const {
  const Duration least = least_now_.value_or(Duration{});
  return std::min(least, least_before_.value_or(least));
}

// The rate comes from totals, because acks can arrive in bunches. The longest transfer is left out as a
// possible hiccup.
double Link::bytes_per_second() const {
  const auto hiccup = transfer_count_ >= kTransfersWithAnOutlier
                          ? std::ranges::max_element(transfers_, {}, &Transfer::seconds)
                          : transfers_.end();
  Transfer total;
  for (auto each = transfers_.begin(); each != transfers_.end(); ++each) {
    if (each != hiccup) total = {total.bytes + each->bytes, total.seconds + each->seconds};
  }
  return total.seconds > 0 ? std::min(total.bytes / total.seconds, kMaxBytesPerSecond) : kMaxBytesPerSecond;
}

}  // namespace framewire
