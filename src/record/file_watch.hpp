#pragma once

#include <string>

#include "base/log.hpp"
#include "base/time.hpp"
#include "record/destination.hpp"

namespace framewire {

// Notices when a recording's file is deleted. Writes to a deleted file succeed, and the whole recording is
// lost at the end. A file that was only moved looks the same, so the recording is not stopped.
class FileWatch {
 public:
  FileWatch(const Destination& destination, Log log);

  // Returns an empty text unless the file has existed and is gone, which is also logged once. The call is
  // cheap enough for every frame.
  std::string problem(TimePoint now);
  void throw_if_gone();

 private:
  bool is_gone();

  const std::filesystem::path file_;
  const std::string message_;
  const Log log_;
  bool was_seen_ = false;
  bool was_gone_ = false;
  TimePoint next_look_;
};

}  // namespace framewire
