#include "capture/offload.hpp"

#include <algorithm>

namespace framewire {

Offload::Use::Use(Offload& offload) : offload_(offload) {
  const std::lock_guard lock(offload_.mutex_);
  ++offload_.uses_;
}

Offload::Use::~Use() {
  const std::lock_guard lock(offload_.mutex_);
  --offload_.uses_;
}

void Offload::count_frame(Duration gpu_time) {
  const std::lock_guard lock(mutex_);
  ++stats_.frames;
  stats_.time += gpu_time;
}

void Offload::report_problem(const std::string& problem) {
  std::unique_lock lock(mutex_);
  const bool first = stats_.problem.empty();
  stats_.problem = problem;
  lock.unlock();
  if (first) log_.info("comparing and coding on the CPU: {}", problem);
}

void Offload::report_too_slow(const std::string& problem, TimePoint now) {
  report_problem(problem);
  const std::lock_guard lock(mutex_);
  allowed_from_ = std::max(allowed_from_, now + rest_);
  rest_ *= 2;
}

void Offload::report_reset() {
  // One reset is more likely a game's doing, or a driver's update.
  constexpr int kMaxResets = 2;
  std::unique_lock lock(mutex_);
  ++resets_;
  if (resets_ < kMaxResets) return;
  allowed_from_ = kNever;
  lock.unlock();
  report_problem("the GPU was reset twice while it did this work; update its driver");
}

TimePoint Offload::allowed_from() const {
  const std::lock_guard lock(mutex_);
  return allowed_from_;
}

GpuStats Offload::stats() const {
  const std::lock_guard lock(mutex_);
  GpuStats stats = stats_;
  stats.in_use = uses_ > 0;
  if (stats.in_use) stats.problem.clear();
  return stats;
}

}  // namespace framewire
