#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "support/environment.hpp"

namespace framewire::test {

// Changes to this process's environment; nothing removes a variable.
using Variables = std::map<std::string, std::optional<std::string>>;

// A child program in a process group of its own, which ends with this object or with the test.
class Process {
 public:
  explicit Process(const std::vector<std::string>& command, const Variables& variables = {},
                   const std::string& input = "");
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  int pid() const { return pid_; }
  void signal(int number) const;
  // The exit code, 128 plus the signal that ended it, or nothing if it still runs.
  std::optional<int> wait(Duration timeout = kTimeout);

  // What it has written so far.
  std::string out() const { return read_file(folder_ / "out"); }
  std::string err() const { return read_file(folder_ / "err"); }

 private:
  TempFolder folder_;
  int pid_ = -1;
  std::optional<int> exit_code_;
};

struct Outcome {
  int exit_code = -1;  // -1 if it did not end in time
  std::string out;
  std::string err;
};

Outcome run(const std::vector<std::string>& command, const Variables& variables = {},
            const std::string& input = "");

}  // namespace framewire::test
