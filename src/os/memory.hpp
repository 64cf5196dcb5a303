#pragma once

namespace framewire {

// Gives the heap's free pages back to the OS, where the allocator would keep them. It is too slow for every
// frame. Each platform folder defines it.
void release_free_memory();

}  // namespace framewire
