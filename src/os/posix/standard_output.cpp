#include "os/standard_output.hpp"

#include <poll.h>
#include <sys/eventfd.h>
#include <sys/stat.h>

#include <array>
#include <climits>

#include "os/posix/descriptor.hpp"
#include "os/posix/pipes.hpp"

namespace framewire {
namespace {

class PosixOutput final : public StandardOutput {
 public:
  PosixOutput() {
    struct stat status {};
    fstat(STDOUT_FILENO, &status);
    if (S_ISFIFO(status.st_mode)) {
      // The pipe is opened again, because O_NONBLOCK on descriptor 1 would also affect other processes.
      reopened_ = Descriptor(open("/proc/self/fd/1", O_WRONLY | O_NONBLOCK | O_CLOEXEC));
      enlarge_pipe(STDOUT_FILENO);
    }
    may_block_ = !reopened_ && (S_ISFIFO(status.st_mode) || S_ISSOCK(status.st_mode));
  }

  bool is_terminal() const override { return isatty(STDOUT_FILENO) == 1; }

  std::error_code write(ByteSpan bytes, const std::stop_token& stop) override {
    const std::stop_callback wake(stop, [this] { eventfd_write(stopped_.get(), 1); });
    const int output = reopened_ ? reopened_.get() : STDOUT_FILENO;
    while (!bytes.empty()) {
      std::array<pollfd, 2> events{{{output, POLLOUT, 0}, {stopped_.get(), POLLIN, 0}}};
      if (poll(events.data(), events.size(), -1) < 0 && errno == EINTR) continue;
      if (stop.stop_requested()) return std::make_error_code(std::errc::operation_canceled);
      // poll() promises room for no more than PIPE_BUF.
      const ssize_t written = write_without_sigpipe(
          output, may_block_ ? bytes.first(std::min<std::size_t>(bytes.size(), PIPE_BUF)) : bytes);
      if (written < 0 && errno != EAGAIN && errno != EINTR) return {errno, std::generic_category()};
      if (written > 0) bytes = bytes.subspan(static_cast<std::size_t>(written));
    }
    return {};
  }

 private:
  Descriptor reopened_;
  bool may_block_ = false;
  Descriptor stopped_{eventfd(0, EFD_CLOEXEC)};
};

}  // namespace

std::unique_ptr<StandardOutput> open_standard_output() { return std::make_unique<PosixOutput>(); }

}  // namespace framewire
