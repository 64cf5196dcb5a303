#include "bindings/c/border.hpp"

namespace framewire::c {
namespace {

// The lists hold pointers, so that their items can grow.
class OwnedTargets : public fw_targets {
 public:
  explicit OwnedTargets(Targets targets) : fw_targets{}, targets_(std::move(targets)) {
    for (const MonitorInfo& each : targets_.monitors) {
      monitors_.push_back({each.name.c_str(), to_c(each.area), each.refresh_hz, each.primary ? 1 : 0});
    }
    for (const WindowInfo& each : targets_.windows)
      windows_.push_back({each.id, each.title.c_str(), to_c(each.area)});
    for (const fw_monitor& each : monitors_) monitor_pointers_.push_back(&each);
    for (const fw_window& each : windows_) window_pointers_.push_back(&each);
    monitors = monitor_pointers_.data();
    monitor_count = monitor_pointers_.size();
    windows = window_pointers_.data();
    window_count = window_pointers_.size();
  }

 private:
  Targets targets_;
  std::vector<fw_monitor> monitors_;
  std::vector<fw_window> windows_;
  std::vector<const fw_monitor*> monitor_pointers_;
  std::vector<const fw_window*> window_pointers_;
};

// An empty list would pass for a desktop with no monitor.
void require_backend(const Targets& targets, const std::string& wanted) {
  std::string problems;
  for (const auto& [name, problem] : targets.backends) {
    if (wanted == "auto" ? name == "demo" : name != wanted) continue;
    if (problem.empty()) return;
    problems.append("; ").append(name).append(": ").append(problem);
  }
  if (targets.monitors.empty()) throw Error(ErrorCode::kNoBackend, "nothing can capture here" + problems);
}

}  // namespace

extern "C" {

FW_API fw_code fw_list_targets(const char* backend, const fw_stop* stop, const fw_targets** targets,
                               fw_message* error) {
  return hand_out(targets, error, [&] {
    const std::string wanted = text_or(backend, "auto");
    Targets found = list_targets_unless_stopped(wanted, token_of(stop));
    require_backend(found, wanted);
    return std::make_unique<OwnedTargets>(std::move(found));
  });
}

FW_API void fw_release_targets(const fw_targets* targets) {
  delete static_cast<const OwnedTargets*>(targets);
}

}  // extern "C"
}  // namespace framewire::c
