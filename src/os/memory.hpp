#pragma once

namespace framewire {

// Gives the heap's free pages back to the OS, where the allocator would keep them. The call is too slow to
// make for every frame. Each platform folder defines this function.
void release_free_memory();

}  // namespace framewire
