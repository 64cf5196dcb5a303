#include "os/process.hpp"

#include <spawn.h>
#include <sys/wait.h>

#include <system_error>

#include "base/handle.hpp"
#include "os/posix/descriptor.hpp"
#include "os/posix/pipes.hpp"

namespace framewire {
namespace {

void check(int error) {
  if (error != 0) throw std::system_error(error, std::generic_category());
}

template <typename Call>
auto uninterrupted(Call call) {
  auto result = call();
  while (result < 0 && errno == EINTR) result = call();
  return result;
}

struct Pipe {
  Pipe() {
    int ends[2];
    check(pipe2(ends, O_CLOEXEC) == 0 ? 0 : errno);
    reader = Descriptor(ends[0]);
    writer = Descriptor(ends[1]);
  }

  Descriptor reader;
  Descriptor writer;
};

pid_t spawn(std::vector<std::string> command, int input, int output) {
  posix_spawn_file_actions_t actions;
  check(posix_spawn_file_actions_init(&actions));
  const Handle<posix_spawn_file_actions_t, posix_spawn_file_actions_destroy> actions_owner(&actions);
  check(posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO));
  check(posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO));
  check(posix_spawn_file_actions_adddup2(&actions, output, STDERR_FILENO));
#if defined(__GLIBC__) && __GLIBC_MINOR__ >= 34
  // A socket that a library opened without O_CLOEXEC would stay open for as long as the child lives.
  check(posix_spawn_file_actions_addclosefrom_np(&actions, STDERR_FILENO + 1));
#endif

  posix_spawnattr_t attributes;
  check(posix_spawnattr_init(&attributes));
  const Handle<posix_spawnattr_t, posix_spawnattr_destroy> attributes_owner(&attributes);
  // systemd and a shutdown signal every process at once, but the child must outlast our last write.
  sigset_t blocked;
  sigemptyset(&blocked);
  for (const int signal : {SIGHUP, SIGINT, SIGTERM}) sigaddset(&blocked, signal);
  check(posix_spawnattr_setsigmask(&attributes, &blocked));
  check(posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK));

  std::vector<char*> words;
  for (std::string& word : command) words.push_back(word.data());
  words.push_back(nullptr);
  pid_t id = 0;
  check(posix_spawnp(&id, words.front(), &actions, &attributes, words.data(), environ));
  return id;
}

class PosixProcess final : public Process {
 public:
  explicit PosixProcess(std::vector<std::string> command) {
    Pipe input;
    Pipe output;
    enlarge_pipe(input.writer.get());
    id_ = spawn(std::move(command), input.reader.get(), output.writer.get());
    input_ = std::move(input.writer);
    output_ = std::move(output.reader);
  }

  ~PosixProcess() override {
    kill();
    uninterrupted([this] { return waitpid(id_, nullptr, 0); });
  }

  bool write(ByteSpan bytes) override {
    while (!bytes.empty()) {
      const ssize_t written = uninterrupted([&] { return write_without_sigpipe(input_.get(), bytes); });
      if (written < 0) return false;
      bytes = bytes.subspan(static_cast<std::size_t>(written));
    }
    return true;
  }

  void close_input() override { input_ = Descriptor(); }

  std::size_t read(std::span<char> buffer) override {
    const ssize_t count = uninterrupted([&] { return ::read(output_.get(), buffer.data(), buffer.size()); });
    return count > 0 ? static_cast<std::size_t>(count) : 0;
  }

  void kill() override { ::kill(-id_, SIGKILL); }

  int wait() override {
    // The child stays a zombie until the destructor runs, so that kill() cannot hit a new process with the
    // same id.
    siginfo_t info{};
    if (uninterrupted([&] { return waitid(P_PID, static_cast<id_t>(id_), &info, WEXITED | WNOWAIT); }) < 0) {
      // Our own program ignores SIGCHLD, so the kernel has discarded the exit code.
      return 0;
    }
    return info.si_code == CLD_EXITED ? info.si_status : 128 + info.si_status;
  }

 private:
  pid_t id_ = 0;
  Descriptor input_;
  Descriptor output_;
};

}  // namespace

std::unique_ptr<Process> start_process(const std::string& program,
                                       const std::vector<std::string>& arguments) {
  std::vector<std::string> command{program};
  command.insert(command.end(), arguments.begin(), arguments.end());
  return std::make_unique<PosixProcess>(std::move(command));
}

}  // namespace framewire
