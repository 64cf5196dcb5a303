#include "app/console/interrupts.hpp"

#include <cstdlib>

namespace framewire::app {

Interrupts::Interrupts(Console& console) : console_(console), watcher_([this] { on_signal(); }) {}

Interrupts::~Interrupts() {
  const std::scoped_lock lock(mutex_);
  finished_ = true;
  changed_.notify_all();
}

std::stop_token Interrupts::defer(Duration grace, std::string loss) {
  const std::scoped_lock lock(mutex_);
  grace_ = grace;
  loss_ = std::move(loss);
  ++deferrals_;
  changed_.notify_all();
  return stop_.get_token();
}

bool Interrupts::wait_for(Duration timeout) {
  std::unique_lock lock(mutex_);
  return changed_.wait_for(lock, stop_.get_token(), timeout, [this] { return stop_.stop_requested(); });
}

void Interrupts::on_signal() {
  stop_.request_stop();
  std::unique_lock lock(mutex_);
  for (int seen = deferrals_;
       changed_.wait_for(lock, grace_, [&] { return finished_ || deferrals_ != seen; }); seen = deferrals_) {
    if (finished_) return;
  }
  if (!loss_.empty()) console_.say_failure(loss_);
  console_.abandon();
  std::_Exit(loss_.empty() ? EXIT_SUCCESS : EXIT_FAILURE);
}

}  // namespace framewire::app
