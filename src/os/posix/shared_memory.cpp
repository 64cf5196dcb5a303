#include "os/posix/shared_memory.hpp"

#include <cerrno>

#include <fcntl.h>
#include <sys/mman.h>

#include "os/system_error.hpp"

namespace framewire {

SharedMemory::SharedMemory(std::size_t size_bytes)
    : file_(memfd_create("framewire", MFD_CLOEXEC | MFD_ALLOW_SEALING)), size_bytes_(size_bytes) {
  if (!file_ || ftruncate(file_.get(), static_cast<off_t>(size_bytes)) != 0) {
    throw system_error("cannot make shared memory", errno);
  }
  // If the display server could shrink the file, our reads would raise SIGBUS.
  fcntl(file_.get(), F_ADD_SEALS, F_SEAL_SHRINK);
  void* mapped = mmap(nullptr, size_bytes, PROT_READ | PROT_WRITE, MAP_SHARED, file_.get(), 0);
  if (mapped == MAP_FAILED) throw system_error("cannot map shared memory", errno);
  data_ = static_cast<std::uint8_t*>(mapped);
}

SharedMemory::~SharedMemory() { munmap(data_, size_bytes_); }

}  // namespace framewire
