#include "discovery/announcer.hpp"

#include <functional>
#include <utility>

#include "base/explanation.hpp"
#include "discovery/responder_call.hpp"
#include "discovery/server_name.hpp"
#include "os/timer.hpp"

namespace framewire {
namespace {

constexpr Duration kRetryInterval = 2s;
// The numbers after this one are tried at that interval, so that someone who claims every name causes no
// spin.
constexpr int kLastQuickNumber = 100;
// The network takes a second to agree to a name, and a part of one to refuse a name.
constexpr Duration kSettleTimeout = 15s;
constexpr Duration kTimeToWithdraw = 300ms;

}  // namespace

Announcer::Announcer(std::string name, const net::Address& listening_on, Log log)
    : wanted_name_(name), log_(std::move(log)), settle_deadline_(Clock::now() + kSettleTimeout), name_(name) {
  dns_sd::Service service{std::move(name), listening_on, {{dns_sd::kProgramKey, dns_sd::kProgramName}}};
  if (!listening_on.host.empty()) service.text[dns_sd::kAddressKey] = listening_on.host;
  thread_ = std::jthread(
      [this, service = std::move(service)](const std::stop_token& stop) { keep_announced(service, stop); });
}

std::string Announcer::name() const {
  std::unique_lock lock(mutex_);
  settled_.wait_until(lock, settle_deadline_, [this] { return is_settled_; });
  return name_;
}

void Announcer::keep_announced(dns_sd::Service service, const std::stop_token& stop) {
  int number = 1;
  while (!stop.stop_requested()) {
    try {
      announce(service, stop);
      service.name = numbered_name(wanted_name_, ++number);
      if (number <= kLastQuickNumber) continue;
    } catch (const std::exception& failure) {
      report_failure(failure);
    }
    sleep_until(Clock::now() + kRetryInterval, stop);
  }
}

// Returns on a stop, or if the name is taken.
void Announcer::announce(const dns_sd::Service& service, const std::stop_token& stop) {
  using dns_sd::NameState;
  dns_sd::ResponderCall<NameState> call(std::bind_front(dns_sd::publish, service), kTimeToWithdraw);
  TimePoint deadline = Clock::now() + dns_sd::kFirstAnswerTimeout;
  while (true) {
    const std::optional<NameState> state = call.next(std::exchange(deadline, kNever), stop);
    if (stop.stop_requested() || state == NameState::kTaken) return;
    // The call is kept running, since a second call could lose the name to the first once the responder
    // wakes.
    if (!state) report_failure(dns_sd::no_answer());
    if (state == NameState::kAnnounced) report_name(service.name);
  }
}

void Announcer::report_name(const std::string& name) {
  const bool had_failed = std::exchange(has_failed_, false);
  if (name != name_) {
    log_.warn("the name '{}' is taken on this network, so this server is now '{}'", name_, name);
  } else if (had_failed) {
    log_.info("viewers can now find this server as '{}'", name);
  }
  settle(name);
}

void Announcer::report_failure(const std::exception& failure) {
  if (std::exchange(has_failed_, true)) return;
  log_.info("viewers cannot find this server by name: {}", explanation_of(failure));
  settle(name_);
}

void Announcer::settle(const std::string& name) {
  const std::scoped_lock lock(mutex_);
  name_ = name;
  is_settled_ = true;
  settled_.notify_all();
}

}  // namespace framewire
