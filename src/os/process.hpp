#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "base/bytes.hpp"

namespace framewire {

// A child process. One pipe feeds its standard input, and another carries its standard output and error.
//
// The child inherits none of our other handles, and does not get Ctrl-C or SIGTERM. If our program dies, the
// child only sees its input end. The destructor kills the child. One thread may write while another reads.
class Process {
 public:
  virtual ~Process() = default;

  // Blocks until all is written. Returns false if the child has gone.
  virtual bool write(ByteSpan bytes) = 0;
  virtual void close_input() = 0;
  // Blocks until some bytes arrive, and returns their number. Returns 0 once the child has gone.
  virtual std::size_t read(std::span<char> buffer) = 0;

  // Ends the child and whatever it started, which also ends a blocked write() or read(). Thread-safe.
  virtual void kill() = 0;
  // Waits for the child's exit code. If a signal ended the child, the code is 128 plus the signal's number.
  virtual int wait() = 0;
};

// Looks for `program` on the PATH, and passes the UTF-8 arguments unchanged, with no shell in between. Throws
// std::system_error. Each platform folder defines this function.
std::unique_ptr<Process> start_process(const std::string& program, const std::vector<std::string>& arguments);

}  // namespace framewire
