#pragma once

#include <memory>

namespace framewire {

// Whether `pointer` is the only owner of its object. If so, the object may be reused, whichever threads used
// it before. No thread may copy `pointer` during the call.
template <typename T>
bool is_last_owner(const std::shared_ptr<T>& pointer) {
  if (pointer.use_count() != 1) return false;
  // use_count() does not synchronise with other threads. Destroying a copy does, so all that earlier owners
  // did to the object is complete after this line.
  std::shared_ptr<T>(pointer).reset();
  return true;
}

}  // namespace framewire
