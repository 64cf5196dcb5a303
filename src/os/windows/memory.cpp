#include "os/memory.hpp"

namespace framewire {

// Windows gives large blocks back as they are freed.
void release_free_memory() {}

}  // namespace framewire
