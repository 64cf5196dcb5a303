#pragma once

#include <cstdint>

namespace framewire::win32 {

// Each function here gives 0 for a keysym of another kind.
char32_t character_of(std::uint32_t keysym);

struct DeadKey {
  char32_t combining = 0;
  char32_t spacing = 0;  // what it gives alone
};
DeadKey dead_key_of(std::uint32_t keysym);

}  // namespace framewire::win32
