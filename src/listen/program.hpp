#pragma once

#include <mutex>
#include <thread>

#include "listen/process_tree.hpp"
#include "listen/program_name.hpp"

namespace framewire {

// The processes whose sound is wanted: those of one program, and their children. It watches them come and go
// on a thread of its own, also while nobody listens, or it would miss where an orphan came from. Thread-safe.
class Program {
 public:
  // A window's program. It has no process until set_process() gives it one.
  Program();
  // Every process that has this name, now or later, or the one with this id. Throws UsageError for an id that
  // no process has.
  explicit Program(const std::string& name_or_id);

  void set_process(std::optional<std::uint32_t> id);
  // The revision changes whenever set_process() has made earlier answers of includes() wrong.
  std::uint64_t revision() const;

  // includes() asks the system, so the answer holds for a process that has only just started.
  bool includes(std::uint32_t process_id);
  // As ProcessTree::tops(), at the last look.
  std::vector<std::uint32_t> top_processes() const;

  // For messages: "'firefox'", "process 12" or "the window's program".
  const std::string& label() const { return label_; }
  // Empty while the program has a process.
  std::string problem() const;

 private:
  void start_watching();
  void look();
  void consider(std::vector<ProcessInfo> processes);

  std::string label_ = "the window's program";
  std::optional<ProgramName> name_;

  // Listing the processes can take 100 ms on Windows, which the sound's thread must not wait for.
  std::mutex look_mutex_;
  std::vector<std::uint32_t> seen_ids_;

  mutable std::mutex mutex_;  // for the next three
  std::optional<std::uint32_t> process_id_;
  std::uint64_t revision_ = 0;
  ProcessTree tree_;
  std::jthread watcher_;
};

}  // namespace framewire
