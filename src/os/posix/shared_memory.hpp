#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>

#include "os/posix/descriptor.hpp"

namespace framewire {

// Nameless memory that a display server can map too. The memory is freed when both processes have let go.
class SharedMemory {
 public:
  // Throws Error.
  explicit SharedMemory(std::size_t size_bytes);
  SharedMemory(const SharedMemory&) = delete;
  SharedMemory& operator=(const SharedMemory&) = delete;
  ~SharedMemory();

  std::uint8_t* data() const { return data_; }
  // Gives up the descriptor, to be sent to the display server. Only the first call returns one.
  Descriptor take_file() { return std::move(file_); }

 private:
  Descriptor file_;
  std::size_t size_bytes_;
  std::uint8_t* data_ = nullptr;
};

}  // namespace framewire
