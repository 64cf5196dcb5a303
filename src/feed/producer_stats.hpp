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
  }

  FeedStats totals_with(std::uint64_t frames) const {
    return {.frames = frames,
            .received_bytes = received_bytes_,
            .grab_time = std::chrono::nanoseconds(grab_ns_.load()),
            .analysis_time = std::chrono::nanoseconds(analysis_ns_.load())};
  }

 private:
  std::atomic<std::uint64_t> received_bytes_ = 0;
  std::atomic<std::int64_t> grab_ns_ = 0;
  std::atomic<std::int64_t> analysis_ns_ = 0;
};

}  // namespace framewire
