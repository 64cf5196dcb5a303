#include "discovery/announcer.hpp"

#include "base/explanation.hpp"
#include "discovery/dns_sd.hpp"
#include "discovery/server_name.hpp"
#include "os/abandonable.hpp"
#include "os/timer.hpp"

namespace framewire {
namespace {

constexpr Duration kServiceRetryInterval = 2s;
// Someone who claims every name must not make this spin.
constexpr Duration kRenameInterval = 200ms;
constexpr auto kTimeToWithdraw = 300ms;

void keep_announced(dns_sd::Service service, const Log& log, const std::stop_token& stop) {
  const std::string wanted_name = service.name;
  bool has_reported_failure = false;
  int number = 1;
  Duration pause{};
  while (sleep_until(Clock::now() + pause, stop)) {
    try {
      const auto publish = [service, stop] { return dns_sd::publish(service, stop); };
      if (run_until_stopped(publish, stop, kTimeToWithdraw) == dns_sd::Outcome::kStopped) return;
      service.name = numbered_name(wanted_name, ++number);
      log.warn("the name '{}' is taken on this network, so this server is now '{}'", wanted_name,
               service.name);
      pause = kRenameInterval * number;
    } catch (const std::exception& error) {
      if (stop.stop_requested()) return;
      if (!has_reported_failure)
        log.info("viewers cannot find this server by name: {}", explanation_of(error));
      has_reported_failure = true;
      pause = kServiceRetryInterval;
    }
  }
}

}  // namespace

Announcer::Announcer(std::string name, const net::Address& listening_on, Log log) {
  dns_sd::Service service{std::move(name), listening_on, {{dns_sd::kProgramKey, dns_sd::kProgramName}}};
  if (!listening_on.host.empty()) service.text[dns_sd::kAddressKey] = listening_on.host;
  thread_ = std::jthread([service = std::move(service), log = std::move(log)](const std::stop_token& stop) {
    keep_announced(service, log, stop);
  });
}

}  // namespace framewire
