#include "app/commands/wait.hpp"

#include <algorithm>

#include "base/log.hpp"
#include "os/timer.hpp"

namespace framewire::app {
namespace {

constexpr Duration kWaitInterval = 500ms;

}  // namespace

std::function<bool(const Error&)> retry_policy(const Context& context) {
  return [waits = context.waits, log = Log(context.log),
          reported = ErrorCode::kNone](const Error& error) mutable {
    if (!waits || !is_transient(error.code())) return false;
    if (error.code() != reported) log.info("waiting: {}", error.what());
    reported = error.code();
    return true;
  };
}

void wait_until_it_works(const Context& context, const std::function<void()>& attempt) {
  const auto should_retry = retry_policy(context);
  while (true) {
    try {
      return attempt();
    } catch (const Error& error) {
      if (!should_retry(error)) throw;
    }
    sleep_until(Clock::now() + kWaitInterval);
  }
}

void wait_for_display(const std::string& backend, const Context& context) {
  if (!context.waits) return;
  wait_until_it_works(context, [&] {
    const Targets targets = list_targets(backend);
    // The portal names no monitors, even where it works.
    const auto is_working_portal = [&](const BackendInfo& each) {
      return each.name == "portal" && each.problem.empty() && (backend == "auto" || backend == each.name);
    };
    if (targets.monitors.empty() && std::ranges::none_of(targets.backends, is_working_portal)) {
      throw Error(ErrorCode::kNoBackend, "there is no display");
    }
  });
}

}  // namespace framewire::app
