#pragma once

#include <exception>
#include <new>
#include <system_error>

namespace framewire {

inline constexpr const char* kOutOfMemory =
    "Out of memory: free some, raise the limits on memory and threads, or use a smaller picture";

inline bool is_out_of_memory(const std::exception& error) {
  const auto* system_error = dynamic_cast<const std::system_error*>(&error);
  if (!system_error) return dynamic_cast<const std::bad_alloc*>(&error) != nullptr;
  // The second is how a thread fails to start, most often for lack of room for its stack.
  return system_error->code() == std::errc::not_enough_memory ||
         system_error->code() == std::errc::resource_unavailable_try_again;
}

// As what(), but in words also for what the standard library throws when memory runs out.
inline const char* explanation_of(const std::exception& error) {
  return is_out_of_memory(error) ? kOutOfMemory : error.what();
}

}  // namespace framewire
