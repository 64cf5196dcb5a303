#include "app/options.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <span>

#include "app/commands/outputs.hpp"
#include "app/values.hpp"
#include "base/text.hpp"

namespace framewire::app {
namespace {

// Adds an option, or a positional argument, whose value goes to `take`.
CLI::Option* add_value(CLI::App& app, Text name, Text shape, Text help,
                       const std::function<void(Text)>& take) {
  const auto explain = [name, take](Text value) {
    try {
      take(value);
    } catch (const UsageError& error) {
      throw UsageError(fmt::format("{} cannot be '{}': {}", name, without_url(value), error.what()));
    }
  };
  return app.add_option_function<std::string>(name, explain, help)
      ->type_name(shape)
      ->multi_option_policy(CLI::MultiOptionPolicy::TakeLast);
}

CLI::Option* add_text(CLI::App& app, Text name, Text shape, Text help, std::string& text,
                      std::string (*parse)(std::string_view) = parse_text) {
  return add_value(app, name, shape, help, [&text, parse](Text value) { text = parse(value); });
}

template <typename Path>
CLI::Option* add_path(CLI::App& app, Text name, Text help, Path& path) {
  return add_value(app, name, name.starts_with('-') ? "FILE" : "", help,
                   [&path](Text value) { path = parse_path(value); });
}

CLI::Option* add_backend(CLI::App& app, std::string& backend) {
  return add_text(app, "--backend", "NAME", "auto (default), dxgi, wgc, gdi, x11, wayland, portal or demo",
                  backend, parse_name);
}

CLI::Option* add_gpu(CLI::App& app, GpuUse& gpu) {
  return add_value(app, "--gpu", "auto|off", "Compare and code on the GPU, with dxgi and wgc; default: auto",
                   [&gpu](Text value) { gpu = parse_gpu(value); });
}

// Returns the options that are of use only with a server.
std::vector<CLI::Option*> add_remote_options(CLI::App& app, RemoteOptions& remote) {
  const std::string prefix(remote.option_prefix);
  CLI::Option* password =
      add_path(app, prefix + "password-file", "Holds the server's password; default: ask its host",
               remote.password_file);
  CLI::Option* fingerprint =
      add_text(app, prefix + "fingerprint", "SHA256", "Of its certificate, which a password is given only to",
               remote.receiver.fingerprint, parse_word);
  CLI::Option* insecure =
      app.add_flag(prefix + "insecure", remote.receiver.insecure, "For a server with no TLS and no password");
  CLI::Option* remember = app.add_flag(prefix + "remember", remote.receiver.remember,
                                       "Ask to be paired, and so to get in unasked from now on");
  insecure->excludes(password, fingerprint, remember);
  CLI::Option* name =
      add_text(app, prefix + "name", "NAME", "What the host sees; default: this computer's name",
               remote.receiver.name, parse_word);
  return {password, fingerprint, insecure, remember, name};
}

void add_source_options(CLI::App& app, SourceOptions& source) {
  constexpr const char* kFromGroup = "In place of capturing";
  CLI::Option* from = add_text(app, "--from", "HOST|NAME", "Take the picture and the sound from a server",
                               source.from.receiver.address, parse_word);
  from->group(kFromGroup);
  for (CLI::Option* option : add_remote_options(app, source.from)) option->needs(from)->group(kFromGroup);

  CaptureOptions& capture = source.capture;
  add_value(app, "--fps", "N", "At most this many frames a second; default: the refresh rate",
            [&](Text value) { capture.max_fps = parse_fps(value); })
      ->group("Capture");
  capture.prioritise_process = true;
  CLI::Option* monitor =
      add_text(app, "--monitor", "N|NAME|all|any", "As `list` shows it; default: the primary monitor",
               capture.monitor, parse_word);
  for (CLI::Option* option : {
           monitor,
           add_text(app, "--window", "ID|TITLE", "One window, by its id or part of its title", capture.window)
               ->excludes(monitor),
           app.add_flag_callback(
               "--no-cursor", [&] { capture.cursor = CursorMode::kHidden; }, "Leave the cursor out"),
           app.add_flag("--show-lock-screen", capture.show_lock_screen,
                        "On Linux, do not pause while the screen is locked"),
           add_backend(app, capture.backend),
           add_gpu(app, capture.gpu),
       }) {
    option->group("Capture")->excludes(from);
  }
  add_value(app, "--region", "WxH+X+Y", "A part of the monitor, the window or the server's screen",
            [&](Text value) { capture.region = parse_region(value); })
      ->group("Capture");
  add_value(app, "--scale", "FACTOR|WxH", "Such as 50%, 720p or 1280x; WxH stretches to that size",
            [&](Text value) { parse_scale(value, capture); })
      ->group("Capture");
}

// Call it after add_source_options(), whose --from these options refer to.
void add_sound_options(CLI::App& app, SourceOptions& source) {
  CaptureOptions& capture = source.capture;
  const auto add = [&app](Text name, Text help, std::optional<std::string>& device) {
    return app.add_flag(name + "{on}")
        ->description(help)
        ->group("Capture")
        ->each([name, &device](Text value) { device = parse_sound_device(name, value); });
  };
  CLI::Option* sound =
      add("--sound", "Also what this computer plays; with --window, only its program", capture.sound);
  add_text(app, "--sound-of", "PROGRAM", "Also what one program plays, by its name or process id",
           capture.sound_of, parse_word)
      ->group("Capture")
      ->excludes(sound, "--from");
  add("--microphone", "Also a microphone, mixed with that sound", capture.microphone)->excludes("--from");
}

std::vector<CLI::Option*> add_recorder_options(CLI::App& app, RecorderOptions& recorder) {
  return {
      add_text(app, "--encoder", "NAME", "One of FFmpeg's; default: H.264, from hardware if any works",
               recorder.encoder, parse_name),
      add_value(app, "--bitrate", "RATE", "Such as 6M; default: a constant quality",
                [&recorder](Text value) { recorder.bits_per_second = parse_bits_per_second(value); }),
      app.add_flag("--variable-rate", recorder.variable_rate, "Write few frames of a still screen to a file"),
      app.add_flag("--overwrite", recorder.overwrite, "Replace the file if it exists"),
      add_path(app, "--ca-file", "Checks an rtmps or rtsps server; default: the system's authorities",
               recorder.ca_file)};
}

// Returns the option for the control password.
CLI::Option* add_control_options(CLI::App& app, ServeCommand& command) {
  CLI::Option* control = app.add_flag("--control", command.server.control,
                                      "Let the viewers that you give control type and click");
  app.add_flag("--clipboard", command.server.clipboard, "Share the clipboard's text with them")
      ->needs(control);
  app.add_flag("--files{on}")
      ->description("Exchange files with them; default folder: Downloads")
      ->each([&command](Text value) { command.server.files = parse_files_folder(value); })
      ->needs(control);
  return add_path(app, "--control-password-file", "Holds a password that gives control; default: none",
                  command.control_password_file)
      ->needs(control);
}

// Returns --name and --web-port.
std::pair<CLI::Option*, CLI::Option*> add_address_options(CLI::App& app, ServerOptions& server) {
  add_text(app, "--listen", "HOST:PORT", "Where to listen; default: port 5900 of all interfaces",
           server.listen, parse_word);
  CLI::Option* name =
      add_value(app, "--name", "NAME", "What `find` lists it as; default: this computer's name",
                [&](Text value) { server.announced_name = parse_word(value); });
  return {name, add_value(app, "--web-port", "N", "The browser page's port; default: 5800",
                          [&](Text value) { server.web_port = parse_whole_number(value, 0, 65535); })};
}

// The first `shown_count` of the actions are for people. `action` holds the default, if there is one.
CLI::Option* add_action(CLI::App& app, const std::vector<std::string>& actions, std::string& action,
                        std::size_t shown_count = SIZE_MAX) {
  const std::string shown =
      fmt::to_string(fmt::join(std::span(actions).first(std::min(shown_count, actions.size())), ", "));
  return add_value(app, "ACTION", "", action.empty() ? shown : fmt::format("{}; default: {}", shown, action),
                   [&action, actions, shown](Text value) {
                     action = parse_name(value);
                     if (std::ranges::count(actions, action) == 0) throw UsageError("give one of " + shown);
                   });
}

CLI::Option* add_constant_rate(CLI::App& app, bool& constant_rate) {
  return app.add_flag("--constant-rate", constant_rate, "Keep the full rate even on a still screen");
}

}  // namespace

std::string without_url(Text word) {
  const std::size_t scheme_end = word.find("://");
  return scheme_end == std::string::npos ? word : word.substr(0, scheme_end) + "://***";
}

void add_options(CLI::App& app, AppCommand& command) {
  app.add_flag("--background", command.in_background, "Show only the tray icon, and open no panel");
  add_address_options(app, command.server);
  add_backend(app, command.backend);
}

void add_options(CLI::App& app, ServeCommand& command) {
  ServerOptions& server = command.server;
  const auto [name, web_port] = add_address_options(app, server);
  web_port->each([&](Text) { command.web_port_was_given = true; });
  app.add_flag_callback(
         "--no-announce", [&] { server.announced_name.reset(); }, "Do not announce it to the network")
      ->excludes(name);
  app.add_flag_callback(
         "--no-web", [&] { server.web_port.reset(); }, "Serve no browser page")
      ->excludes(web_port);

  CLI::Option* password = add_path(app, "--password-file", "Holds the password; default: one for this run",
                                   command.password_file);
  CLI::Option* certificate =
      add_path(app, "--cert", "A PEM certificate; default: one made once and kept", server.certificate_file);
  CLI::Option* key = add_path(app, "--key", "The certificate's PEM private key", server.key_file);
  certificate->needs(key);
  key->needs(certificate);
  app.add_flag("--keep-password", server.keep_password, "Use the same passwords in every run");
  app.add_flag("--one-time-password", command.one_time_password, "The default; overrides --keep-password");
  app.add_flag_callback(
      "--no-ask", [&] { server.takes_requests = false; },
      "Take no requests: only passwords and paired devices");
  app.add_flag("--qr", command.shows_qr_code, "Show the join link as a QR code");
  CLI::Option* control_password = add_control_options(app, command);
  app.add_flag("--insecure", server.insecure, "No TLS and no password; needs --listen")
      ->excludes(password, certificate, control_password);

  add_value(app, "--quality", "auto|exact|1..100", "Of video while it moves; default: auto",
            [&](Text value) { server.quality = parse_quality(value); });
  add_value(app, "--codec", "auto|motion|h264", "Of video; default: auto, which is H.264 on a thin link",
            [&](Text value) { server.codec = parse_codec(value); });
  add_value(app, "--max-viewers", "N", "Refuse viewers beyond this many; default: 32",
            [&](Text value) { server.max_viewers = parse_whole_number(value, 1, 10000); });

  add_text(app, "--ndi", "NAME", "Also send as an NDI source, which has no password", command.ndi.name);
  app.footer(kNdiNotice);
  CLI::Option* record = add_text(app, "--record", "TARGET", "Also record, as `framewire record` does",
                                 command.recorder.target, parse_target);
  for (CLI::Option* option : add_recorder_options(app, command.recorder)) option->needs(record);
  add_constant_rate(app, command.constant_rate);
  add_source_options(app, command.source);
  add_sound_options(app, command.source);
}

void add_options(CLI::App& app, ViewCommand& command) {
  add_text(app, "ADDRESS", "", "HOST, HOST:PORT or a NAME that `find` lists", command.remote.receiver.address,
           parse_word)
      ->required();
  app.add_flag("--fullscreen", command.fullscreen, "Start in full screen; F11 switches");
  app.add_flag("--mute", command.muted, "Start without the server's sound; M switches");
  app.add_flag("--actual-size", command.actual_size, "Start at 1:1, and pan with the mouse; 1 switches");
  CLI::Option* view_only = app.add_flag("--view-only", command.view_only, "Send no keys, mouse or clipboard");
  app.add_flag("--control", command.remote.receiver.asks_for_control,
               "Ask the host for control; C asks later")
      ->excludes(view_only);
  add_value(app, "--layout", "own|desktop", "Whose keyboard layout counts; default: own",
            [&](Text value) { command.layout = parse_layout(value); });
  app.add_flag("--bare", command.bare, "Show no toolbar and no message, and black while it is not live");
  add_value(app, "--gpu", "auto|off", "Show and scale through the GPU, if there is one; default: auto",
            [&](Text value) { command.gpu = parse_gpu(value); });
  add_remote_options(app, command.remote);
}

void add_options(CLI::App& app, NdiCommand& command) {
  add_text(app, "--name", "NAME", "Receivers list it as COMPUTER (NAME); default: framewire",
           command.ndi.name);
  add_constant_rate(app, command.ndi.constant_rate);
  app.footer(kNdiNotice);
  add_source_options(app, command.source);
  add_sound_options(app, command.source);
}

void add_options(CLI::App& app, RecordCommand& command) {
  add_text(app, "TARGET", "", "FILE.mkv, FILE.mp4, an rtsp, srt or rtmp URL, or - for YUV4MPEG2",
           command.recorder.target, parse_target)
      ->required();
  add_value(app, "--duration", "TIME", "Such as 90, 1:30 or 2h; default: until Ctrl-C",
            [&](Text value) { command.recorder.duration = parse_duration(value); });
  add_recorder_options(app, command.recorder);
  add_constant_rate(app, command.recorder.constant_rate);
  add_source_options(app, command.source);
  add_sound_options(app, command.source);
}

void add_options(CLI::App& app, ShotCommand& command) {
  add_value(app, "FILE", "", "FILE.png, or - for standard output", [&](Text value) {
    const std::string target = parse_target(value);
    command.file = parse_path(target);
    // This also keeps a slip of the hand from replacing another kind of file. A pipe holds nothing to lose.
    std::error_code ignored;
    if (target != "-" && !lowercase(target).ends_with(".png") && !is_fifo(command.file, ignored) &&
        !is_character_file(command.file, ignored)) {
      throw UsageError("give a name that ends in .png");
    }
  })->required();
  add_source_options(app, command.source);
}

void add_options(CLI::App& app, ListCommand& command) {
  app.add_flag("--json", command.json, "Print one JSON object");
  add_backend(app, command.backend);
}

void add_options(CLI::App& app, FindCommand& command) {
  app.add_flag("--json", command.json, "Print one JSON object");
}

void add_options(CLI::App& app, CtlCommand& command) {
  add_action(app, {"status", "allow", "kick", "share", "pause", "resume", "stop", "new-password", "send"},
             command.action);
  add_text(app, "WHO|FILE", "", "For allow and kick: an id or a name that status shows; for send: a file",
           command.who);
  app.add_flag("--control", command.grant.control, "With allow: also let it type and click");
  app.add_flag("--remember", command.grant.remember, "With allow: pair it, so that it need not ask again");
  CLI::Option* monitor = add_text(app, "--monitor", "N|NAME|all|any", "With share: the monitor to go on with",
                                  command.monitor, parse_word);
  add_text(app, "--window", "ID|TITLE", "With share: the window to go on with", command.window)
      ->excludes(monitor);
  add_text(app, "--name", "NAME", "Of several servers, the one with this name, address or port", command.name,
           parse_word);
  CLI::Option* json = app.add_flag("--json", command.json, "Print the status as one JSON object");
  app.add_flag("--qr", command.qr, "With status: show the join link as a QR code")->excludes(json);
}

void add_options(CLI::App& app, DevicesCommand& command) {
  app.add_flag("--json", command.json, "Print one JSON object");
  add_value(app, "--forget", "NAME", "Unpair the device with this name or id, and send it away",
            [&](Text value) { command.forget = parse_word(value); });
}

void add_options(CLI::App& app, CredentialsCommand& command) {
  app.add_flag("--control", command.control, "Also show the kept password that gives control");
  CLI::Option* json = app.add_flag("--json", command.json, "Print one JSON object");
  app.add_flag("--certificate", command.certificate, "Print only the certificate, as PEM")->excludes(json);
  app.add_flag("--renew", command.renew, "First replace the passwords and the certificate");
}

// Windows starts `run`, which starts `serve`.
void add_options(CLI::App& app, ServiceCommand& command) {
  add_action(app, {"install", "uninstall", "run", "serve"}, command.action, 2)->required();
}

void add_options(CLI::App& app, FirewallCommand& command) {
  add_action(app, {"allow", "remove"}, command.action)->required();
}

void add_options(CLI::App& app, DoctorCommand& command) {
  app.add_flag("--json", command.json, "Print one JSON object");
  add_backend(app, command.backend);
}

}  // namespace framewire::app
