#include "record/ffmpeg.hpp"

#include <pthread.h>

#include "support/posix/limits.hpp"

namespace framewire::test {
namespace {

// Returns the size that new threads had until now.
std::size_t set_thread_stack_bytes(std::size_t bytes) {
  pthread_attr_t attributes;
  pthread_getattr_default_np(&attributes);
  std::size_t before = 0;
  pthread_attr_getstacksize(&attributes, &before);
  pthread_attr_setstacksize(&attributes, bytes);
  pthread_setattr_default_np(&attributes);
  pthread_attr_destroy(&attributes);
  return before;
}

TEST(Ffmpeg, RunningOutOfThreadsAtAnyPointIsAnErrorAndNoHang) {
  if (kSanitized) GTEST_SKIP() << "sanitizers do not run under a memory cap";
  const TempFolder folder;
  const ScopedVariable path("PATH", std::filesystem::path(STAND_IN_FFMPEG).parent_path().string());
  const ScopedVariable stand_in_folder("STAND_IN_FOLDER", folder.path().string());
  // So large that the cap counts threads, and that no stack is kept for reuse.
  constexpr std::size_t kStackMb = 256;
  const std::size_t usual_bytes = set_thread_stack_bytes(kStackMb << 20);
  for (const std::size_t threads : {0, 1}) {
    const ScopedLimit cap = cap_memory(threads * kStackMb + kStackMb / 2);
    EXPECT_THROW(Ffmpeg({.timeout = 1h}), std::system_error) << threads;
  }
  set_thread_stack_bytes(usual_bytes);
}

}  // namespace
}  // namespace framewire::test
