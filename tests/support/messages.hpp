#pragma once

#include <gtest/gtest.h>

#include <mutex>
#include <string>
#include <string_view>

#include "framewire/error.hpp"
#include "framewire/log.hpp"
#include "support/environment.hpp"

// For checking what errors, logs and programs say.
namespace framewire::test {

inline bool has(std::string_view text, std::string_view part) { return text.find(part) != text.npos; }

// The message of the `Thrown` that `action` must throw.
template <typename Thrown = Error, typename Action>
std::string message_of(Action action) {
  try {
    action();
  } catch (const Thrown& error) {
    return error.what();
  }
  ADD_FAILURE() << "nothing was thrown";
  return "";
}

// The code of the Error that `action` throws, or kNone.
template <typename Action>
ErrorCode code_of(Action action) {
  try {
    action();
  } catch (const Error& error) {
    return error.code();
  }
  return ErrorCode::kNone;
}

// Keeps the lines of a log, from any thread.
class LogBook {
 public:
  LogSink sink() {
    return [this](LogLevel /*level*/, std::string_view line) {
      const std::scoped_lock lock(mutex_);
      text_.append(line).append("\n");
    };
  }
  std::string text() const {
    const std::scoped_lock lock(mutex_);
    return text_;
  }
  bool comes_to_say(std::string_view part, int times = 1) const {
    return wait_until([&] {
      const std::string all = text();
      int count = 0;
      for (auto at = all.find(part); at != all.npos; at = all.find(part, at + part.size())) ++count;
      return count >= times;
    });
  }

 private:
  mutable std::mutex mutex_;
  std::string text_;
};

}  // namespace framewire::test
