#include "capture/offload.hpp"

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

GpuStats Offload::stats() const {
  const std::lock_guard lock(mutex_);
  GpuStats stats = stats_;
  stats.in_use = uses_ > 0;
  if (stats.in_use) stats.problem.clear();
  return stats;
}

}  // namespace framewire
