#pragma once

#include <string>
#include <string_view>

#include "os/process_list.hpp"

namespace framewire {

// A program's name as people type it: in any letter case, and with or without a folder or an ending such as
// .exe. A script goes by its own name too, and not only by its interpreter's.
class ProgramName {
 public:
  // Throws UsageError if nothing but a folder is left.
  explicit ProgramName(std::string_view typed);

  bool fits(const ProcessInfo& process) const;

 private:
  bool fits_file(std::string_view path) const;

  std::string key_;
};

}  // namespace framewire
