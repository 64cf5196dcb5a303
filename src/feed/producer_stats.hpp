#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>

#include "framewire/feed.hpp"

namespace framewire {

// The totals of FeedStats that a producer measures itself. Thread-safe, with no lock.
class ProducerStats {
 public:
  void add(const FeedStats& more) {
    received_bytes_ += more.received_bytes;
    grab_ns_ += more.grab_time.count();
    analysis_ns_ += more.analysis_time.count();
    timed_frames_ += more.timed_frames;
    delay_ns_ += more.delay.count();
  }

  void set_link(const LinkStats& link) {
    link_bytes_per_second_ = link.bytes_per_second;
    round_trip_ns_ = link.round_trip.count();
    holds_quality_down_ = link.holds_quality_down;
  }

  FeedStats totals_with(std::uint64_t frames) const {
    return {.frames = frames,
            .received_bytes = received_bytes_,
            .grab_time = std::chrono::nanoseconds(grab_ns_.load()),
            .analysis_time = std::chrono::nanoseconds(analysis_ns_.load()),
            .timed_frames = timed_frames_,
            .delay = std::chrono::nanoseconds(delay_ns_.load()),
            .link = {.bytes_per_second = link_bytes_per_second_,
                     .round_trip = std::chrono::nanoseconds(round_trip_ns_.load()),
                     .holds_quality_down = holds_quality_down_}};
  }

 private:
  std::atomic<std::uint64_t> received_bytes_ = 0;
  std::atomic<std::int64_t> grab_ns_ = 0;
  std::atomic<std::int64_t> analysis_ns_ = 0;
  std::atomic<std::uint64_t> timed_frames_ = 0;
  std::atomic<std::int64_t> delay_ns_ = 0;
  std::atomic<double> link_bytes_per_second_ = 0;
  std::atomic<std::int64_t> round_trip_ns_ = 0;
  std::atomic<bool> holds_quality_down_ = false;
};

}  // namespace framewire
