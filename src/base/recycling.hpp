#pragma once

#include <memory>

namespace framewire {

// Whether this is the only pointer to its object, which may then be reused whatever threads had it before.
// Nobody may be copying it meanwhile.
template <typename T>
bool is_last_owner(const std::shared_ptr<T>& pointer) {
  if (pointer.use_count() != 1) return false;
  // Reading the count orders nothing. Dropping a copy does: it follows all that earlier owners did.
  std::shared_ptr<T>(pointer).reset();
  return true;
}

}  // namespace framewire
