#include "feed/status_hub.hpp"

#include <utility>

namespace framewire {

bool StatusHub::set_status(Status status) {
  const std::lock_guard lock(mutex_);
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

Status StatusHub::wait_for_status(const Status& known, const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, stop, [&] { return status_ != known; });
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
