#include "os/memory.hpp"

#include <malloc.h>

namespace framewire {

void release_free_memory() {
#ifdef __GLIBC__
  malloc_trim(0);
#endif
}

}  // namespace framewire
