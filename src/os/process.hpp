#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "base/bytes.hpp"

namespace framewire {

// A program that reads from us through one pipe and reports back, on both its outputs, through another.
// It gets none of our other handles, and no request to end, such as Ctrl-C or SIGTERM. If we die it just sees
// its input end. Destroying it kills it. One thread may write while another reads.
class Process {
 public:
  virtual ~Process() = default;

  // Blocks until all is written. Returns false if the program has gone.
  virtual bool write(ByteSpan bytes) = 0;
  virtual void close_input() = 0;
  // Blocks for some bytes, and returns their number: 0 once the program has gone.
  virtual std::size_t read(std::span<char> buffer) = 0;

  // Ends it and whatever it started, which ends the calls above too. For any thread.
  virtual void kill() = 0;
  // Waits for its exit code, which is 128 plus the signal if one ended it.
  virtual int wait() = 0;
};

// Looks for `program` on the PATH, and gives it the UTF-8 arguments as they are, with no shell between.
// Throws std::system_error. Each platform folder defines it.
std::unique_ptr<Process> start_process(const std::string& program, const std::vector<std::string>& arguments);

}  // namespace framewire
