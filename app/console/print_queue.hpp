#pragma once

#include <functional>
#include <memory>
#include <thread>

#include "base/time.hpp"

namespace framewire::app {

// Runs jobs that may block, in order, on a thread of its own, so that whoever posts a job never waits.
class PrintQueue {
 public:
  using Job = std::function<void()>;
  using DropReport = std::function<void(std::size_t count)>;

  // `report` runs at the place in the order where jobs were dropped. The report and the jobs must own all
  // that they use.
  explicit PrintQueue(DropReport report, Duration flush_timeout = 2s);
  // Flushes the queue. A job that is still stuck then is abandoned, and the jobs after it never run.
  ~PrintQueue();

  // Until this is called, post() runs its job at once and only one thread may use the queue.
  void start();
  // Drops the job if `limit` jobs are already waiting. `limit` must be at least 1.
  void post(Job job, std::size_t limit);
  // Waits for the jobs posted so far. Returns false at the timeout.
  bool flush();

 private:
  struct Queue;
  const std::shared_ptr<Queue> queue_;
  const Duration flush_timeout_;
  std::thread thread_;
};

}  // namespace framewire::app
