#pragma once

#include <fcntl.h>
#include <unistd.h>

#include "base/bytes.hpp"
#include "os/posix/sigpipe.hpp"

namespace framewire {

// As write(2), but a pipe whose reader has gone gives EPIPE without raising SIGPIPE.
inline ssize_t write_without_sigpipe(int descriptor, ByteSpan bytes) {
  const SigpipeGuard guard;
  return ::write(descriptor, bytes.data(), bytes.size());
}

// A frame is megabytes, and each filling of the pipe costs two context switches. If the kernel refuses the
// size, the pipe is only slower.
inline void enlarge_pipe(int descriptor) { fcntl(descriptor, F_SETPIPE_SZ, 1 << 20); }

}  // namespace framewire
