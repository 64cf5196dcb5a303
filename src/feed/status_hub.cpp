#include "feed/status_hub.hpp"

#include <utility>

#include "base/waiting.hpp"

namespace framewire {

bool StatusHub::set_status(Status status) {
  const std::lock_guard lock(mutex_);
  of_producer_ = std::move(status);
  return update_locked();
}

bool StatusHub::set_paused(bool paused) {
  const std::lock_guard lock(mutex_);
  is_paused_ = paused;
  return update_locked();
}

bool StatusHub::update_locked() {
  Status status = of_producer_;
  if (is_paused_ && status.state != Status::State::kEnded)
    status = {Status::State::kPaused, status.backend, "the host has paused the share",
              ErrorCode::kPausedByHost};
  if (status == status_ || status_.state == Status::State::kEnded) return false;
  status_ = std::move(status);
  brief_ = {status_.state, status_.code};
  changed_.notify_all();
  return true;
}

Status StatusHub::status() const {
  const std::lock_guard lock(mutex_);
  return status_;
}

Status StatusHub::brief_status() const {
  const StateAndCode brief = brief_;
  return {.state = brief.state, .code = brief.code};
}

Status StatusHub::wait_for_status(const Status& known, const std::stop_token& stop, TimePoint deadline) {
  std::unique_lock lock(mutex_);
  wait_on(changed_, lock, stop, deadline, [&] { return status_ != known; });
  return status_;
}

void StatusHub::set_relay_chain(std::shared_ptr<const RelayChain> chain) {
  const std::lock_guard lock(mutex_);
  relay_chain_ = std::move(chain);
}

std::shared_ptr<const RelayChain> StatusHub::relay_chain() const {
  const std::lock_guard lock(mutex_);
  return relay_chain_;
}

}  // namespace framewire
