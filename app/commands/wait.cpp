#include "app/commands/wait.hpp"

#include <algorithm>

#include "base/log.hpp"
#include "os/timer.hpp"

namespace framewire::app {
namespace {

constexpr Duration kWaitInterval = 500ms;

bool may_still_come(ErrorCode code) {
  using enum ErrorCode;
  return code == kNoTarget || code == kNoBackend || code == kDisplaySilent || code == kUnreachable ||
         code == kConnectionLost || code == kServerSilent || code == kTryLater;
}

}  // namespace

void wait_until_it_works(const Context& context, const std::function<void()>& attempt) {
  ErrorCode reported = ErrorCode::kNone;
  while (true) {
    try {
      return attempt();
    } catch (const Error& error) {
      if (!context.waits || !may_still_come(error.code())) throw;
      if (error.code() != reported) Log(context.log).info("waiting: {}", error.what());
      reported = error.code();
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
