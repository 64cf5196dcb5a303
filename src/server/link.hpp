#pragma once

#include <array>
#include <cstddef>
#include <optional>

#include "base/small_list.hpp"
#include "base/time.hpp"

namespace framewire {

// What acks tell about the way to one viewer: its rate and its delay. Bytes in a socket cannot be recalled,
// so an update is encoded only when the update can leave at once, from whatever picture is newest then.
class Link {
 public:
  // No link is trusted with more than most of a gigabit LAN, which others use too.
  static constexpr double kMaxBytesPerSecond = 105e6;

  // When the next update may start; kNever while it must wait for an ack.
  TimePoint ready_at(TimePoint now) const;

  // A probe is an ack for nothing, asked for just ahead of an update. Its round trip is the delay alone, and
  // the time from there to the update's own ack is the transfer alone.
  bool wants_probe(TimePoint now) const;
  void count_probe(TimePoint now);
  void count_update(std::size_t bytes, TimePoint now);
  // A further part of the last update.
  void count_part(std::size_t bytes) {
    if (!in_flight_.empty()) in_flight_.back().bytes += bytes;
  }
  // The ack belongs to the oldest probe or update in flight, if there is one.
  void count_ack(TimePoint now);
  // No acks will come for what is in flight.
  void forget_in_flight() { in_flight_.clear(); }

  double bytes_per_second() const;
  // The round trip of the last update that was acknowledged.
  Duration round_trip() const { return round_trip_; }
  // The share of a round trip that does not depend on an update's size: the least of the last second.
  Duration base_round_trip() const;

 private:
  static constexpr std::size_t kMaxUpdatesInFlight = 32;

  struct Sent {
    std::size_t bytes = 0;  // 0 for a probe
    TimePoint time;
    bool on_idle_link = false;
    bool after_probe = false;
  };

  struct Transfer {
    double bytes = 0;
    double seconds = 0;
  };

  bool has_room(TimePoint now) const;
  void sample_delay(Duration round_trip, TimePoint now);
  void sample_rate(const Sent& update, TimePoint now);

  SmallList<Sent, 2 * kMaxUpdatesInFlight + 2> in_flight_;  // the oldest first
  TimePoint last_ack_{};
  TimePoint last_probe_{};
  std::size_t last_update_bytes_ = 0;
  Duration round_trip_{};

  // The least round trips of this window of time and of the one before it.
  std::optional<Duration> least_now_;
  std::optional<Duration> least_before_;
  TimePoint window_end_{};

  std::array<Transfer, 8> transfers_{};
  std::size_t transfer_count_ = 0;
};

}  // namespace framewire
