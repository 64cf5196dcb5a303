#pragma once

#include <map>
#include <mutex>

#include "encode/shared_work.hpp"
#include "framewire/server.hpp"

namespace framewire {

// What the sessions of one server share. Thread-safe.
class Audience {
 public:
  // One viewer's place in it, for as long as this lives.
  class Seat {
   public:
    explicit Seat(Audience& audience);
    Seat(const Seat&) = delete;
    Seat& operator=(const Seat&) = delete;
    ~Seat();

    // Adds to the totals, and replaces this viewer's round trip.
    void report(const ServerStats& more);

   private:
    Audience& audience_;
  };

  SharedWork& shared_work() { return shared_work_; }
  ServerStats stats() const;

 private:
  SharedWork shared_work_;
  mutable std::mutex mutex_;
  std::map<const Seat*, std::chrono::nanoseconds> round_trips_;
  ServerStats totals_;
};

}  // namespace framewire
