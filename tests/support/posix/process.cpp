#include "support/posix/process.hpp"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <stdexcept>

namespace framewire::test {
namespace {

std::vector<std::string> environment_with(const Variables& variables) {
  std::vector<std::string> entries;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string text = *entry;
    if (!variables.contains(text.substr(0, text.find('=')))) entries.push_back(text);
  }
  for (const auto& [name, value] : variables) {
    if (value) entries.push_back(name + "=" + *value);
  }
  return entries;
}

std::vector<char*> pointers_to(std::vector<std::string>& words) {
  std::vector<char*> pointers(words.size() + 1);
  std::ranges::transform(words, pointers.begin(), [](std::string& word) { return word.data(); });
  return pointers;
}

}  // namespace

Process::Process(const std::vector<std::string>& command, const Variables& variables,
                 const std::string& input) {
  std::vector<std::string> words = command;
  std::vector<std::string> entries = environment_with(variables);
  const std::vector<char*> arguments = pointers_to(words);
  const std::vector<char*> environment = pointers_to(entries);
  const std::vector<std::string> streams{folder_ / "in", folder_ / "out", folder_ / "err"};
  for (const std::string& stream : streams) write_file(stream, stream == streams[0] ? input : "");

  pid_ = fork();
  if (pid_ < 0) throw std::runtime_error("cannot start " + command.front());
  if (pid_ > 0) return;
  // Other threads may have held locks at the fork, so only system calls from here on.
  setsid();
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  for (int fd = 0; fd < 3; ++fd)
    dup2(open(streams[fd].c_str(), (fd == 0 ? O_RDONLY : O_WRONLY) | O_CLOEXEC), fd);
  execvpe(arguments[0], arguments.data(), environment.data());
  _exit(127);
}

Process::~Process() {
  if (!wait(0s)) {
    signal(SIGTERM);
    if (!wait(5s)) signal(SIGKILL);
    wait();
  }
  kill(-pid_, SIGKILL);
}

void Process::signal(int number) const {
  if (!exit_code_) kill(pid_, number);
}

std::optional<int> Process::wait(Duration timeout) {
  wait_until(
      [this] {
        int status = 0;
        if (!exit_code_ && waitpid(pid_, &status, WNOHANG) == pid_) {
          exit_code_ = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
        }
        return exit_code_.has_value();
      },
      timeout);
  return exit_code_;
}

Outcome run(const std::vector<std::string>& command, const Variables& variables, const std::string& input) {
  Process process(command, variables, input);
  const int exit_code = process.wait(2 * kTimeout).value_or(-1);
  return {exit_code, process.out(), process.err()};
}

}  // namespace framewire::test
