#include "server/throttle.hpp"

#include <algorithm>

namespace framewire {
namespace {

bool is_ipv6(std::string_view host) { return host.starts_with('['); }

// Not all of 127.0.0.0/8, which would give another user of the machine millions of records.
bool is_this_machine(std::string_view host) { return host == "127.0.0.1" || host == "[::1]"; }

}  // namespace

std::string Throttle::key_of(const std::string& host) const {
  if (records_.contains(host) || is_this_machine(host) || std::ranges::count(known_, host) > 0) return host;
  const auto in_family = std::ranges::count_if(
      records_, [&](const auto& entry) { return is_ipv6(entry.first) == is_ipv6(host); });
  if (static_cast<std::size_t>(in_family) < kMaxAddresses) return host;
  return is_ipv6(host) ? "[*]" : "*";
}

Duration Throttle::wait_left(const std::string& host, TimePoint now) {
  std::erase_if(records_, [&](const auto& entry) { return now - entry.second.last_failure >= kMemory; });
  const auto found = records_.find(key_of(host));
  if (found == records_.end() || found->second.failures <= kFreeFailures) return {};
  const int doublings = std::min(found->second.failures - kFreeFailures - 1, 16);
  const Duration wait = std::min<Duration>(1s * (1 << doublings), kLongestWait);
  return std::max(found->second.last_failure + wait - now, Duration{});
}

void Throttle::failed(const std::string& host, TimePoint now) {
  Record& record = records_[key_of(host)];
  ++record.failures;
  record.last_failure = now;
}

void Throttle::succeeded(const std::string& host) {
  records_.erase(host);
  recognise(host);
}

void Throttle::recognise(const std::string& host) {
  std::erase(known_, host);
  known_.push_back(host);
  if (known_.size() <= kMaxKnown) return;
  records_.erase(known_.front());
  known_.pop_front();
}

}  // namespace framewire
