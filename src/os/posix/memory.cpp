#include "os/memory.hpp"

#include <malloc.h>

#include <mutex>

namespace framewire {

void release_free_memory() {
#ifdef __GLIBC__
  // Where a program has replaced malloc, this call is what sets up glibc's heap, and two threads must not do
  // that at once.
  static std::mutex mutex;
  const std::scoped_lock lock(mutex);
  malloc_trim(0);
#endif
}

}  // namespace framewire
