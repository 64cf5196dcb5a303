#include <fmt/format.h>

#include "app/advice.hpp"
#include "app/command_line.hpp"
#include "app/console/process.hpp"
#include "framewire/error.hpp"

int main(int argc, char** argv) {
  using namespace framewire::app;
  enum ExitCode { kDone = 0, kFailed = 1, kBadUsage = 2 };

  Console console;
  Interrupts interrupts(console);
  const auto fail = [&](ExitCode code, std::string_view why) {
    console.end_live_line();
    console.say(fmt::format("framewire: {}", why));
    return code;
  };

  try {
    const CommandLine line = parse_command_line(arguments(argc, argv));
    const Context context{console, interrupts, console.log_sink(line.verbose), line.stats};
    std::visit([&](const auto& command) { run(command, context); }, line.command);
    return kDone;
  } catch (const framewire::UsageError& error) {
    return fail(kBadUsage, with_advice(error));
  } catch (const framewire::Error& error) {
    return fail(kFailed, with_advice(error));
  } catch (const std::bad_alloc&) {
    return fail(kFailed, "out of memory; free some, or use a smaller picture");
  } catch (const std::exception& error) {
    return fail(kFailed, error.what());
  }
}
