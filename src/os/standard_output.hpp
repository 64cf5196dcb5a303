#pragma once

#include <memory>
#include <stop_token>
#include <system_error>

#include "base/bytes.hpp"

namespace framewire {

// Binary writes to the standard output that a stuck reader cannot hold for ever.
class StandardOutput {
 public:
  virtual ~StandardOutput() = default;

  virtual bool is_terminal() const = 0;
  // Blocks until all is written, or fails. A stop makes it fail.
  virtual std::error_code write(ByteSpan bytes, const std::stop_token& stop) = 0;
};

// Each platform folder defines it.
std::unique_ptr<StandardOutput> open_standard_output();

}  // namespace framewire
