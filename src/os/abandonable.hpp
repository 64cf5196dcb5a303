#pragma once

#include <chrono>
#include <condition_variable>
#include <exception>
#include <memory>
#include <mutex>
#include <optional>
#include <stop_token>
#include <thread>

#include "framewire/error.hpp"

namespace framewire {

inline Error cancelled() { return {ErrorCode::kCancelled, "it was cancelled"}; }

// Runs a call that can hang and cannot be cancelled, and returns its result or throws its exception.
//
// After a stop, `work` has the time `grace` to end by itself. Then its thread is left running and this
// function throws cancelled(), so `work` must own all that it uses.
template <typename Work>
auto run_until_stopped(Work work, const std::stop_token& stop, std::chrono::milliseconds grace = {}) {
  struct Outcome {
    std::mutex mutex;
    std::condition_variable_any arrived;
    std::optional<decltype(work())> result;
    std::exception_ptr failure;
    bool done = false;
  };
  const auto outcome = std::make_shared<Outcome>();
  std::thread thread([outcome, work = std::move(work)] {
    try {
      outcome->result = work();
    } catch (...) {
      outcome->failure = std::current_exception();
    }
    const std::scoped_lock lock(outcome->mutex);
    outcome->done = true;
    outcome->arrived.notify_one();
  });
  std::unique_lock lock(outcome->mutex);
  const auto is_done = [&] { return outcome->done; };
  if (!outcome->arrived.wait(lock, stop, is_done) && !outcome->arrived.wait_for(lock, grace, is_done)) {
    thread.detach();
    throw cancelled();
  }
  thread.join();
  if (outcome->failure) std::rethrow_exception(outcome->failure);
  return std::move(*outcome->result);
}

}  // namespace framewire
