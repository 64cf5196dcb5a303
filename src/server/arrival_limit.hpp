#pragma once

#include <map>
#include <mutex>
#include <string>

#include "base/time.hpp"

namespace framewire {

// How many new connections are taken in a second. Twice as many may come at once.
struct ArrivalRates {
  int from_one_address = 100;
  int from_all = 500;
};

// Keeps a flood of new connections from taking the viewers' CPU time. Thread-safe.
class ArrivalLimit {
 public:
  explicit ArrivalLimit(ArrivalRates rates) : rates_(rates) {}

  // Counts a connection, unless there have been too many.
  bool admit(const std::string& host, TimePoint now);
  // Stops counting one of the host's connections, which has logged in.
  void forgive(const std::string& host);

 private:
  const ArrivalRates rates_;
  std::mutex mutex_;
  // When the last connection so far would have come if all had kept to the allowed rate. A time in the past
  // means the same as no entry.
  std::map<std::string, TimePoint> host_due_;
  TimePoint all_due_{};
};

}  // namespace framewire
