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
  // A thread that cannot start reports "try again", and the usual cause is a lack of memory for its stack.
  return system_error->code() == std::errc::not_enough_memory ||
         system_error->code() == std::errc::resource_unavailable_try_again;
}

// Returns what(), except that the standard library's exceptions for a lack of memory get a readable message.
inline const char* explanation_of(const std::exception& error) {
  return is_out_of_memory(error) ? kOutOfMemory : error.what();
}

}  // namespace framewire
