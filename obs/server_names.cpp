#include "obs/server_names.hpp"

#include <util/base.h>

#include <utility>

#include "framewire/discovery.hpp"

namespace framewire::obs {
namespace {

std::vector<std::string> find_names(const std::stop_token& stop) {
  std::vector<std::string> names;
  try {
    for (const FoundServer& server : find_servers(std::chrono::milliseconds(1500), stop)) {
      if (server.is_framewire) names.push_back(server.name);
    }
  } catch (const std::exception& error) {
    if (!stop.stop_requested()) blog(LOG_INFO, "[framewire] cannot look for servers: %s", error.what());
  }
  return names;
}

}  // namespace

ServerNames::ServerNames(std::function<void()> on_change)
    : on_change_(std::move(on_change)), thread_([this](const std::stop_token& stop) { run(stop); }) {}

std::vector<std::string> ServerNames::get() const {
  const std::scoped_lock lock(mutex_);
  return names_;
}

void ServerNames::search_again() {
  const std::scoped_lock lock(mutex_);
  is_wanted_ = true;
  wanted_.notify_all();
}

void ServerNames::run(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  while (wanted_.wait(lock, stop, [this] { return is_wanted_; }) && !stop.stop_requested()) {
    is_wanted_ = false;
    lock.unlock();
    const std::vector<std::string> found = find_names(stop);
    lock.lock();
    if (found == names_) continue;
    names_ = found;
    lock.unlock();
    on_change_();
    lock.lock();
  }
}

}  // namespace framewire::obs
