#pragma once

#include <atomic>
#include <condition_variable>
#include <cstdint>
#include <memory>
#include <mutex>
#include <stop_token>
#include <vector>

#include "base/time.hpp"
#include "framewire/feed.hpp"

namespace framewire {

// The ids of the receivers that a feed's pictures have come through, the nearest first.
using RelayChain = std::vector<std::uint64_t>;

// Holds a feed's status and its relay chain. Thread-safe. Hub explains the methods.
class StatusHub {
 public:
  // Both return whether the status has changed.
  bool set_status(Status status);
  bool set_paused(bool paused);
  Status status() const;
  Status brief_status() const;
  Status wait_for_status(const Status& known, const std::stop_token& stop, TimePoint deadline);

  void set_relay_chain(std::shared_ptr<const RelayChain> chain);
  std::shared_ptr<const RelayChain> relay_chain() const;

 private:
  // Aligned to its size, so that every compiler reads it with one instruction.
  struct alignas(8) StateAndCode {
    Status::State state;
    ErrorCode code;
  };

  bool update_locked();

  mutable std::mutex mutex_;
  std::condition_variable_any changed_;
  Status of_producer_;
  bool is_paused_ = false;
  Status status_;  // the producer's, or the pause in its place
  // A copy for the questions that are asked for each frame, which then need no lock.
  std::atomic<StateAndCode> brief_{StateAndCode{status_.state, status_.code}};
  std::shared_ptr<const RelayChain> relay_chain_;
};

}  // namespace framewire
