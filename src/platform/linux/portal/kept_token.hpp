#pragma once

#include <mutex>
#include <string>

#include "base/log.hpp"
#include "framewire/capture.hpp"

namespace framewire::portal {

// The restore token for one capture's options, in memory and in the file of tokens. The file is a
// convenience, without which the user is asked at each run, so trouble with it is only logged. Thread-safe.
class KeptToken {
 public:
  KeptToken(CaptureOptions options, Log log);

  // Empty if there is none.
  std::string get() const;
  void keep(const std::string& token) { replace(token, token); }
  void keep_for_this_run(const std::string& token) { replace(token, ""); }
  void drop() { replace("", ""); }

 private:
  void replace(const std::string& in_memory, const std::string& in_file);

  CaptureOptions options_;
  Log log_;
  mutable std::mutex mutex_;  // for the next two
  std::string in_memory_;
  std::string in_file_;
};

}  // namespace framewire::portal
