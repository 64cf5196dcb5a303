#pragma once

#include <condition_variable>
#include <functional>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

namespace framewire::obs {

// The names of the servers on this network. A thread of its own looks for them, so no method waits.
class ServerNames {
 public:
  // `on_change` is called on that thread.
  explicit ServerNames(std::function<void()> on_change);

  // What the last search found.
  std::vector<std::string> get() const;
  void search_again();

 private:
  void run(const std::stop_token& stop);

  std::function<void()> on_change_;
  mutable std::mutex mutex_;
  std::condition_variable_any wanted_;
  bool is_wanted_ = false;
  std::vector<std::string> names_;
  std::jthread thread_;
};

}  // namespace framewire::obs
