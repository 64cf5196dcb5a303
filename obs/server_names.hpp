#pragma once

#include <condition_variable>
#include <functional>
#include <memory>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

namespace framewire::obs {

// The names of the servers on this network. A thread of its own looks for them, so no method waits.
class ServerNames {
 public:
  struct Findings {
    std::vector<std::string> names;
    std::string problem;  // why the search failed

    friend bool operator==(const Findings&, const Findings&) = default;
  };

  // The search goes on while a Subscription lives. A Subscription may outlive the ServerNames.
  using Subscription = std::shared_ptr<const void>;

  // `on_change` is called on the search's thread when findings() has changed.
  explicit ServerNames(std::function<void()> on_change);

  // What the last search found.
  Findings findings() const;
  Subscription subscribe();

 private:
  void run(const std::stop_token& stop);

  std::function<void()> on_change_;
  mutable std::mutex mutex_;
  std::condition_variable_any subscribed_;
  std::weak_ptr<const void> subscription_;
  Findings findings_;
  std::jthread thread_;
};

}  // namespace framewire::obs
