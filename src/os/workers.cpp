#include "os/workers.hpp"

#include <algorithm>
#include <cassert>

namespace framewire {

std::size_t Workers::default_lanes() { return std::clamp(std::thread::hardware_concurrency(), 1U, 4U); }

Workers::Workers(std::size_t lanes) {
  assert(lanes >= 1);
  for (std::size_t lane = 1; lane < lanes; ++lane) {
    helpers_.emplace_back([this, lane](const std::stop_token& stop) { help(stop, lane); });
  }
}

void Workers::for_each(std::size_t count, const Task& task) {
  Loop loop{task, count};
  std::unique_lock lock(mutex_);
  const bool shared = loop_ == nullptr && count > 1;
  if (shared) loop_ = &loop;
  lock.unlock();
  if (shared) started_.notify_all();

  drain(loop, 0);

  if (shared) {
    lock.lock();
    loop_ = nullptr;
    finished_.wait(lock, [&] { return loop.helping == 0; });
  }
  if (loop.failure) std::rethrow_exception(loop.failure);
}

void Workers::help(const std::stop_token& stop, std::size_t lane) {
  std::unique_lock lock(mutex_);
  while (started_.wait(lock, stop, [this] { return loop_ != nullptr && loop_->next < loop_->count; })) {
    Loop& loop = *loop_;
    ++loop.helping;
    lock.unlock();
    drain(loop, lane);
    lock.lock();
    if (--loop.helping == 0) finished_.notify_all();
  }
}

void Workers::drain(Loop& loop, std::size_t lane) {
  try {
    for (std::size_t index = loop.next++; index < loop.count; index = loop.next++) loop.task(index, lane);
  } catch (...) {
    loop.next = loop.count;
    const std::lock_guard lock(mutex_);
    if (!loop.failure) loop.failure = std::current_exception();
  }
}

}  // namespace framewire
