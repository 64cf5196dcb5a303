#pragma once

#include <memory>
#include <stop_token>
#include <system_error>

#include "base/bytes.hpp"

namespace framewire {

// Writes binary data to the standard output, in such a way that a stuck reader cannot block us for ever.
class StandardOutput {
 public:
  virtual ~StandardOutput() = default;

  virtual bool is_terminal() const = 0;
  // Blocks until all is written or the write fails. A stop makes the write fail.
  virtual std::error_code write(ByteSpan bytes, const std::stop_token& stop) = 0;
};

// Each platform folder defines this function.
std::unique_ptr<StandardOutput> open_standard_output();

}  // namespace framewire
