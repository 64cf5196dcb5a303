#pragma once

#include <condition_variable>
#include <mutex>
#include <thread>

#include "base/log.hpp"
#include "base/time.hpp"
#include "discovery/dns_sd.hpp"

namespace framewire {

// Announces a server for as long as this object lives, whenever the system's DNS-SD responder runs. If the
// name is taken, a number is added to it.
class Announcer {
 public:
  // `listening_on` holds an IP address, or an empty host for a server that listens on all addresses.
  Announcer(std::string name, const net::Address& listening_on, Log log);

  // Waits until the network has agreed to a name, or the responder has failed. While the responder is
  // missing, the name is the one that will be tried.
  std::string name() const;

 private:
  void keep_announced(dns_sd::Service service, const std::stop_token& stop);
  void announce(const dns_sd::Service& service, const std::stop_token& stop);
  void report_name(const std::string& name);
  void report_failure(const std::exception& failure);
  void settle(const std::string& name);

  const std::string wanted_name_;
  const Log log_;
  const TimePoint settle_deadline_;
  bool has_failed_ = false;  // since the last success; only the thread uses it

  mutable std::mutex mutex_;
  mutable std::condition_variable settled_;
  std::string name_;  // only `thread_` changes the name
  bool is_settled_ = false;
  std::jthread thread_;
};

}  // namespace framewire
