#pragma once

#include <cstddef>
#include <functional>

namespace framewire {

// Takes the place of src/os/workers.hpp. A page has threads only in a secure context.
class Workers {
 public:
  using Task = std::function<void(std::size_t index, std::size_t lane)>;

  static std::size_t lanes() { return 1; }
  static void for_each(std::size_t count, const Task& task) {
    for (std::size_t index = 0; index < count; ++index) task(index, 0);
  }
};

}  // namespace framewire
