#include "app/command_line.hpp"

#include <fmt/format.h>

#include <CLI/CLI.hpp>

#include "app/commands/outputs.hpp"
#include "app/help.hpp"
#include "app/values.hpp"
#include "base/text.hpp"
#include "framewire/error.hpp"
#include "framewire/version.hpp"

namespace framewire::app {
namespace {

using Text = const std::string&;

// For quoting a word that is out of place: a URL may hold a password.
std::string without_url(Text word) {
  const std::size_t scheme_end = word.find("://");
  return scheme_end == std::string::npos ? word : word.substr(0, scheme_end) + "://***";
}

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

void add_capture_options(CLI::App& app, CaptureOptions& capture) {
  capture.prioritise_process = true;
  CLI::Option* monitor =
      add_text(app, "--monitor", "N|NAME|all", "As `list` shows it; default: the primary monitor",
               capture.monitor, parse_word);
  for (CLI::Option* option : {
           monitor,
           add_text(app, "--window", "ID|TITLE", "One window, by its id or part of its title", capture.window)
               ->excludes(monitor),
           add_value(app, "--region", "WxH+X+Y", "A part of the monitor or window",
                     [&](Text value) { capture.region = parse_region(value); }),
           add_value(app, "--scale", "FACTOR|WxH", "Such as 50%, 720p or 1280x; WxH stretches to that size",
                     [&](Text value) { parse_scale(value, capture); }),
           add_value(app, "--fps", "N", "At most this many frames a second; default: the refresh rate",
                     [&](Text value) { capture.max_fps = parse_fps(value); }),
           app.add_flag_callback(
               "--no-cursor", [&] { capture.cursor = CursorMode::kHidden; }, "Leave the cursor out"),
           add_backend(app, capture.backend),
           add_gpu(app, capture.gpu),
       }) {
    option->group("Capture");
  }
}

void add_sound_options(CLI::App& app, CaptureOptions& capture) {
  const auto add = [&app](Text name, Text help, std::optional<std::string>& device) {
    app.add_flag(name + "{default}")->description(help)->group("Capture")->each([name, &device](Text value) {
      device = parse_sound_device(name, value);
    });
  };
  add("--sound", "Also what this computer plays; default: on its default output", capture.sound);
  add("--microphone", "Also a microphone, mixed with --sound", capture.microphone);
}

CLI::Option* add_ndi_options(CLI::App& app, NdiOptions& ndi) {
  app.footer(kNdiNotice);
  return app.add_flag("--constant-rate", ndi.constant_rate,
                      "Send NDI at the full rate even on a still screen");
}

std::vector<CLI::Option*> add_recorder_options(CLI::App& app, RecorderOptions& recorder) {
  return {add_text(app, "--encoder", "NAME", "One of ffmpeg's; default: hardware that works, else libx264",
                   recorder.encoder, parse_name),
          app.add_flag("--overwrite", recorder.overwrite, "Replace the file if it exists")};
}

void add_options(CLI::App& app, ServeCommand& command) {
  ServerOptions& server = command.server;
  add_text(app, "--listen", "HOST:PORT", "Where to listen; default: port 5900 of all interfaces",
           server.listen, parse_word);
  CLI::Option* web_port =
      add_value(app, "--web-port", "N", "The browser page's port; default: 5800", [&](Text value) {
        server.web_port = parse_whole_number(value, 0, 65535);
        command.web_port_was_given = true;
      });
  app.add_flag_callback(
         "--no-web", [&] { server.web_port.reset(); }, "Serve no browser page")
      ->excludes(web_port);

  CLI::Option* password = add_path(
      app, "--password-file", "Holds the password; default: one made once and kept", command.password_file);
  CLI::Option* certificate =
      add_path(app, "--cert", "A PEM certificate; default: one made once and kept", server.certificate_file);
  CLI::Option* key = add_path(app, "--key", "The certificate's PEM private key", server.key_file);
  certificate->needs(key);
  key->needs(certificate);
  app.add_flag("--insecure", server.insecure, "No TLS and no password; needs --listen")
      ->excludes(password, certificate);

  add_value(app, "--quality", "auto|exact|1..100", "Of video while it moves; default: auto",
            [&](Text value) { server.quality = parse_quality(value); });
  add_value(app, "--max-viewers", "N", "Refuse viewers beyond this many; default: 32",
            [&](Text value) { server.max_viewers = parse_whole_number(value, 1, 10000); });

  CLI::Option* ndi = add_text(app, "--ndi", "NAME", "Also send as an NDI source", command.ndi.name);
  add_ndi_options(app, command.ndi)->needs(ndi);
  CLI::Option* record = add_text(app, "--record", "TARGET", "Also record, as `framewire record` does",
                                 command.recorder.target, parse_target);
  for (CLI::Option* option : add_recorder_options(app, command.recorder)) option->needs(record);
  add_capture_options(app, command.capture);
  add_sound_options(app, command.capture);
}

void add_options(CLI::App& app, ViewCommand& command) {
  add_text(app, "ADDRESS", "", "HOST or HOST:PORT; the default port is 5900", command.receiver.address,
           parse_word)
      ->required();
  app.add_flag("--fullscreen", command.fullscreen, "Start in full screen; F11 switches");
  app.add_flag("--mute", command.muted, "Start without the server's sound; M switches");
  CLI::Option* password =
      add_path(app, "--password-file", "Holds the password; default: ask for it", command.password_file);
  CLI::Option* fingerprint =
      add_text(app, "--fingerprint", "SHA256", "Of the server's certificate; default: ask once and remember",
               command.receiver.fingerprint, parse_word);
  app.add_flag("--insecure", command.receiver.insecure, "For a server with no TLS and no password")
      ->excludes(password, fingerprint);
}

void add_options(CLI::App& app, NdiCommand& command) {
  add_text(app, "--name", "NAME", "Receivers list it as COMPUTER (NAME); default: framewire",
           command.ndi.name);
  add_ndi_options(app, command.ndi);
  add_capture_options(app, command.capture);
  add_sound_options(app, command.capture);
}

void add_options(CLI::App& app, RecordCommand& command) {
  add_text(app, "TARGET", "", "FILE.mkv, FILE.mp4, an rtsp, srt or rtmp URL, or - for YUV4MPEG2",
           command.recorder.target, parse_target)
      ->required();
  add_value(app, "--duration", "TIME", "Such as 90, 1:30 or 2h; default: until Ctrl-C",
            [&](Text value) { command.recorder.duration = parse_duration(value); });
  add_recorder_options(app, command.recorder);
  add_capture_options(app, command.capture);
  add_sound_options(app, command.capture);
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
  add_capture_options(app, command.capture);
}

void add_options(CLI::App& app, ListCommand& command) {
  app.add_flag("--json", command.json, "Print one JSON object");
  add_backend(app, command.backend);
}

void add_options(CLI::App& app, DoctorCommand& command) {
  app.add_flag("--json", command.json, "Print one JSON object");
  add_backend(app, command.backend);
}

StatsFormat parse_stats(Text value) {
  const std::string name = parse_name(value);
  if (name == "line") return StatsFormat::kLine;
  if (name == "json") return StatsFormat::kJson;
  throw UsageError(fmt::format("--stats cannot be '{}': give --stats or --stats=json", value));
}

// A flag takes a value only after "=", or it would swallow an argument.
std::vector<std::string> with_stats_joined(std::vector<std::string> arguments) {
  const auto stats = std::ranges::adjacent_find(
      arguments, [](Text first, Text second) { return first == "--stats" && lowercase(second) == "json"; });
  if (stats != arguments.end()) *arguments.erase(stats) = "--stats=json";
  return arguments;
}

bool takes_sound_device(Text word) {
  return lowercase(word) == "--sound" || lowercase(word) == "--microphone";
}

// CLI11 reads -height as -h and -eight. It takes a word with a dash, which word processors and web pages make
// of hyphens, for an argument.
bool is_misread_option(Text word) {
  return (word.starts_with("-h") && word != "-h" && word != "-help") || word.starts_with("–") ||
         word.starts_with("—");
}

class Parser {
 public:
  Parser() {
    app_.formatter(std::make_shared<Help>());
    app_.ignore_case();
    app_.option_defaults()->ignore_case();
    app_.set_help_flag("-h,--help", "Print this help");
    app_.set_version_flag("--version", fmt::format("framewire {}", kVersion), "Print the version");
    app_.require_subcommand(0, 1);
    app_.allow_windows_style_options(false);
    add_shared_options(app_);
    add<ServeCommand>("serve", "Show this screen to viewers and browsers");
    add<ViewCommand>("view", "Watch a screen that is being served");
    add<NdiCommand>("ndi", "Send this screen as an NDI® source, for OBS or vMix");
    add<RecordCommand>("record", "Record this screen, or publish it to a media server");
    add<ShotCommand>("shot", "Save one picture of the screen");
    add<ListCommand>("list", "List the monitors, windows, sound devices and backends");
    add<DoctorCommand>("doctor", "Try each backend and report what it measured");
  }

  CommandLine parse(const std::vector<std::string>& arguments) {
    try {
      app_.parse(std::vector(arguments.rbegin(), arguments.rend()));
      if (app_.get_subcommands().empty()) throw CLI::RequiredError("a command, such as serve or view,");
    } catch (const CLI::CallForHelp&) {
      reject_misread_option(arguments);
      if (command_name().empty()) reject_extra_word();
      result_.command = PrintCommand{help()};
    } catch (const CLI::CallForVersion& version) {
      result_.command = PrintCommand{fmt::format("{}\n", version.what())};
    } catch (const CLI::ParseError& error) {
      reject_unknown_option(arguments);
      reject_loose_sound_device(arguments);
      reject_extra_word();
      reject(error.what());
    } catch (const UsageError&) {
      reject_unknown_option(arguments);
      throw;
    }
    return result_;
  }

 private:
  // Leaves out the lists of what each option needs and excludes.
  struct Help : CLI::Formatter {
    Help() { column_width(31); }
    std::string make_option_opts(const CLI::Option* option) const override {
      return option->get_expected_min() > 0 ? ' ' + option->get_type_name() : "";
    }
    std::string make_option_name(const CLI::Option* option, bool positional) const override {
      if (option->check_lname("stats")) return "--stats[=json]";
      if (takes_sound_device(option->get_name())) return option->get_name() + "[=DEVICE]";
      return Formatter::make_option_name(option, positional);
    }
  };

  template <typename Subcommand>
  void add(Text name, Text summary) {
    const auto command = std::make_shared<Subcommand>();
    CLI::App& app = *app_.add_subcommand(name, summary)->group("Commands");
    add_options(app, *command);
    add_shared_options(app);
    app.callback([this, command] { result_.command = *command; });
  }

  void add_shared_options(CLI::App& app) {
    app.add_flag("--stats{line}")
        ->description("Show rates and timings once a second")
        ->each([this](Text value) { result_.stats = parse_stats(value); });
    app.add_flag_callback(
        "--verbose", [this] { result_.verbose = true; }, "Say more of what happens");
  }

  // Empty if there is none.
  std::string command_name() const {
    const auto chosen = app_.get_subcommands();
    return chosen.empty() ? "" : chosen.front()->get_name();
  }

  std::string help() const {
    const std::string options = app_.help();
    return options + (options.ends_with("\n\n") ? "" : "\n") + help_examples(command_name());
  }

  [[noreturn]] void reject(std::string_view why) const {
    const std::string command = command_name();
    throw UsageError(fmt::format("{}; see `framewire {}--help`", why, command.empty() ? "" : command + ' '));
  }

  [[noreturn]] void reject_option(Text word) const {
    const std::string name = without_url(word.substr(0, word.find('=')));
    const std::size_t letters = std::min(name.find_first_not_of("-–—"), name.size());
    const std::string meant = "--" + name.substr(letters);
    const CLI::App& app = app_.get_subcommands().empty() ? app_ : *app_.get_subcommands().front();
    const bool is_close = meant != name && app.get_option_no_throw(meant) != nullptr;
    reject(fmt::format("there is no option {}{}", name, is_close ? ", but there is " + meant : ""));
  }

  void reject_misread_option(const std::vector<std::string>& arguments) const {
    const auto word = std::ranges::find_if(arguments, is_misread_option);
    if (word != arguments.end()) reject_option(*word);
  }

  // It comes before all other faults, which it usually causes: its value is taken for an argument.
  void reject_unknown_option(const std::vector<std::string>& arguments) const {
    reject_misread_option(arguments);
    for (Text word : app_.remaining(true)) {
      if (word.starts_with('-') && word != "-" && word != "--") reject_option(word);
    }
  }

  void reject_loose_sound_device(const std::vector<std::string>& arguments) const {
    const auto option = std::ranges::adjacent_find(arguments, [](Text first, Text second) {
      return takes_sound_device(first) && !second.starts_with('-');
    });
    if (option == arguments.end() || app_.remaining(true).empty()) return;
    reject(fmt::format("to name a device, write {}=\"{}\"", *option, without_url(option[1])));
  }

  void reject_extra_word() const {
    for (Text word : app_.remaining(true)) {
      if (word == "--") continue;
      reject(command_name().empty() ? fmt::format("there is no command '{}'", without_url(word))
                                    : fmt::format("'{}' is one argument too many", without_url(word)));
    }
  }

  CLI::App app_{"Captures a screen at its full refresh rate and sends it across a LAN.", "framewire"};
  CommandLine result_;
};

}  // namespace

CommandLine parse_command_line(const std::vector<std::string>& arguments) {
  return Parser().parse(with_stats_joined(with_help_as_option(arguments)));
}

}  // namespace framewire::app
