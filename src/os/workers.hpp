#pragma once

#include <atomic>
#include <condition_variable>
#include <cstddef>
#include <exception>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

namespace framewire {

// Splits a loop between the calling thread and a few worker threads, which otherwise sleep.
class Workers {
 public:
  // `lane` is below lanes(), and differs between the tasks of one loop that run at once, so a task can use it
  // to pick scratch memory. The calling thread has lane 0. Pass a lambda through std::cref, or std::function
  // copies it to the heap.
  using Task = std::function<void(std::size_t index, std::size_t lane)>;

  // One lane for each core, up to four. More lanes gain nothing, because memory bandwidth is then the limit.
  static std::size_t default_lanes();

  explicit Workers(std::size_t lanes = default_lanes());

  std::size_t lanes() const { return helpers_.size() + 1; }

  // Runs the task for each index below `count`, and rethrows the first failure. Thread-safe: while the
  // workers serve one caller, any other caller runs its loop alone instead of waiting.
  void for_each(std::size_t count, const Task& task);

 private:
  struct Loop {
    const Task& task;
    std::size_t count = 0;
    std::atomic<std::size_t> next{0};
    std::size_t helping = 0;
    std::exception_ptr failure;
  };

  void help(const std::stop_token& stop, std::size_t lane);
  void drain(Loop& loop, std::size_t lane);

  std::mutex mutex_;
  std::condition_variable_any started_;
  std::condition_variable finished_;
  Loop* loop_ = nullptr;
  std::vector<std::jthread> helpers_;
};

}  // namespace framewire
