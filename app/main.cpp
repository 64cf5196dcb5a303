#include "app/advice.hpp"
#include "app/command_line.hpp"
#include "app/console/process.hpp"
#include "app/out_of_memory.hpp"
#include "base/explanation.hpp"
#include "framewire/error.hpp"

int main(int argc, char** argv) {
  using namespace framewire::app;
  enum ExitCode { kDone = 0, kFailed = 1, kBadUsage = 2 };

  explain_uncaught_exceptions();
  Console console;
  Interrupts interrupts(console);
  const auto let_user_read = [&] {
    keep_console_open([&] { console.say("Press a key to close this window."); });
  };
  const auto fail = [&](ExitCode code, std::string_view why) {
    console.say_failure(why);
    let_user_read();
    return code;
  };

  std::string_view remote_prefix = "--from-";
  try {
    const CommandLine line = parse_command_line(arguments(argc, argv));
    if (std::holds_alternative<ViewCommand>(line.command)) remote_prefix = "--";
    if (line.quiet) console.set_quiet();
    interrupts.defer({}, loss_at_start(line.command));
    // A server instead drops the viewer or pauses the capture that memory does not suffice for.
    if (!std::holds_alternative<ServeCommand>(line.command)) exit_when_new_fails();
    const Context context{console, interrupts, console.log_sink(line.verbose), line.stats, line.waits};
    std::visit([&](const auto& command) { run(command, context); }, line.command);
    if (prints_report(line.command)) let_user_read();
    return kDone;
  } catch (const framewire::UsageError& error) {
    return fail(kBadUsage, with_advice(error, remote_prefix));
  } catch (const framewire::Error& error) {
    return fail(kFailed, with_advice(error, remote_prefix));
  } catch (const std::exception& error) {
    return fail(kFailed, framewire::explanation_of(error));
  }
}
