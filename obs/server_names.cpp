#include "obs/server_names.hpp"

#include <util/base.h>

#include <utility>

#include "framewire/discovery.hpp"

namespace framewire::obs {
namespace {

constexpr std::chrono::milliseconds kSearchTime{1500};

ServerNames::Findings search(const std::stop_token& stop) {
  ServerNames::Findings findings;
  try {
    for (const FoundServer& server : find_servers(kSearchTime, stop)) {
      if (server.is_framewire) findings.names.push_back(server.name);
    }
  } catch (const std::exception& error) {
    findings.problem = error.what();
  }
  return findings;
}

}  // namespace

ServerNames::ServerNames(std::function<void()> on_change)
    : on_change_(std::move(on_change)), thread_([this](const std::stop_token& stop) { run(stop); }) {}

ServerNames::Findings ServerNames::findings() const {
  const std::scoped_lock lock(mutex_);
  return findings_;
}

ServerNames::Subscription ServerNames::subscribe() {
  const std::scoped_lock lock(mutex_);
  Subscription subscription = subscription_.lock();
  if (!subscription) subscription_ = subscription = std::make_shared<char>();
  subscribed_.notify_all();
  return subscription;
}

void ServerNames::run(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  while (subscribed_.wait(lock, stop, [this] { return !subscription_.expired(); })) {
    lock.unlock();
    const Findings found = search(stop);
    if (stop.stop_requested()) return;
    lock.lock();
    if (std::exchange(findings_, found) != found) {
      lock.unlock();
      if (!found.problem.empty())
        blog(LOG_INFO, "[framewire] cannot look for servers: %s", found.problem.c_str());
      on_change_();
      lock.lock();
    }
    // A search can fail at once, and the loop must not spin then.
    if (!found.problem.empty()) subscribed_.wait_for(lock, stop, kSearchTime, [] { return false; });
  }
}

}  // namespace framewire::obs
