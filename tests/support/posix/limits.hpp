#pragma once

#include <gtest/gtest.h>
#include <sys/resource.h>

#include <algorithm>
#include <string>

#include "support/environment.hpp"

// For tests that measure or cap their own process's resources.
namespace framewire::test {

// Sanitizers reserve terabytes, hold freed memory back and add threads. They find leaks by themselves.
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
inline constexpr bool kSanitized = true;
#else
inline constexpr bool kSanitized = false;
#endif

inline long status_number(const std::string& name) {
  const std::string status = read_file("/proc/self/status");
  return std::stol(status.substr(status.find(name + ":") + name.size() + 1));
}

class ScopedLimit {
 public:
  ScopedLimit(decltype(RLIMIT_DATA) resource, rlim_t limit) : resource_(resource) {
    getrlimit(resource_, &old_);
    const rlimit lowered{std::min(limit, old_.rlim_cur), old_.rlim_max};
    EXPECT_EQ(setrlimit(resource_, &lowered), 0);
  }
  ScopedLimit(const ScopedLimit&) = delete;
  ~ScopedLimit() { setrlimit(resource_, &old_); }

 private:
  decltype(RLIMIT_DATA) resource_;
  rlimit old_{};
};

// Thread stacks count in full, used or not.
inline ScopedLimit cap_memory(rlim_t more_mb) {
  return {RLIMIT_DATA, kSanitized ? RLIM_INFINITY
                                  : (static_cast<rlim_t>(status_number("VmData")) << 10) + (more_mb << 20)};
}

}  // namespace framewire::test
