#include "app/service/windows/parts.hpp"

#include <fmt/format.h>

#include "app/advice.hpp"
#include "app/command_line.hpp"
#include "app/service/service.hpp"
#include "app/service/windows/safe_places.hpp"
#include "app/service/windows/service_log.hpp"
#include "app/service/windows/users_pipe.hpp"
#include "base/log.hpp"
#include "os/config_folder.hpp"
#include "os/timer.hpp"

namespace framewire::app {

ServeCommand service_settings() {
  const std::string file = to_utf8(safe_file(config_folder() / kSettingsName));
  ServeCommand command = std::get<ServeCommand>(parse_command_line({"serve", "--config", file}).command);
  const CaptureOptions& capture = command.source.capture;
  // These would load a library from a variable, write where a user can plant a link, open a user's program,
  // or ask no password.
  for (const auto& [is_set, option] : {std::pair{!command.ndi.name.empty(), "ndi"},
                                       {!command.recorder.target.empty(), "record"},
                                       {!capture.window.empty(), "window"},
                                       {!capture.sound_of.empty(), "sound-of"},
                                       {!command.source.from.receiver.address.empty(), "from"},
                                       {command.server.insecure, "insecure"},
                                       {capture.backend == "wgc", "backend = wgc"}}) {
    if (is_set)
      throw UsageError(fmt::format("the service does not take `{}`: remove that from {}", option, file));
  }
  for (std::optional<std::filesystem::path>* path :
       {&command.password_file, &command.control_password_file}) {
    if (*path) *path = safe_secret_file(**path);
  }
  ServerOptions& server = command.server;
  if (!server.certificate_file.empty()) server.certificate_file = safe_file(server.certificate_file);
  if (!server.key_file.empty()) server.key_file = safe_secret_file(server.key_file);
  server.guests_file = config_folder() / kGuestsName;
  return command;
}

void serve_for_service(const Context& context) {
  try {
    use_service_folder();
  } catch (const Error& error) {
    report_to_event_log(error.what());
    // The service would start this process again at once, and so flood that log.
    sleep_until(Clock::now() + 1min);
    throw;
  }
  const Context logged{context.console, context.interrupts, service_log(), StatsFormat::kNone,
                       /*waits=*/true};
  try {
    ServeCommand command = service_settings();
    command.beside_server = [](Server& server) { return std::make_shared<UsersPipe>(server); };
    Log(logged.log).info("the server starts");
    run(command, logged);
  } catch (const Error& error) {
    Log(logged.log).warn("{}", with_advice(error));
    throw;
  }
}

}  // namespace framewire::app
