#include "server/arrival_limit.hpp"

#include <algorithm>

namespace framewire {
namespace {

constexpr Duration kBurstTime = 2s;

Duration spacing_at(int per_second) { return Duration(1s) / per_second; }

}  // namespace

bool ArrivalLimit::admit(const std::string& host, TimePoint now) {
  const std::scoped_lock lock(mutex_);
  const auto found = host_due_.find(host);
  const TimePoint host_was_due = found == host_due_.end() ? now : found->second;
  const TimePoint host_due = std::max(host_was_due, now) + spacing_at(rates_.from_one_address);
  const TimePoint all_due = std::max(all_due_, now) + spacing_at(rates_.from_all);
  if (std::max(host_due, all_due) > now + kBurstTime) return false;

  std::erase_if(host_due_, [&](const auto& entry) { return entry.second <= now; });
  host_due_[host] = host_due;
  all_due_ = all_due;
  return true;
}

void ArrivalLimit::forgive(const std::string& host) {
  const std::scoped_lock lock(mutex_);
  const auto found = host_due_.find(host);
  if (found != host_due_.end()) found->second -= spacing_at(rates_.from_one_address);
  all_due_ -= spacing_at(rates_.from_all);
}

}  // namespace framewire
