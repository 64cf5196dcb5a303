#include "app/command_line.hpp"

#include <fmt/format.h>

#include <CLI/CLI.hpp>

#include <algorithm>

#include "app/config_file.hpp"
#include "app/help.hpp"
#include "app/likely_word.hpp"
#include "app/options.hpp"
#include "app/values.hpp"
#include "base/text.hpp"
#include "framewire/error.hpp"
#include "framewire/version.hpp"
#include "os/text_file.hpp"

namespace framewire::app {
namespace {

StatsFormat parse_stats(Text value) {
  const std::string name = parse_name(value);
  if (name == "line") return StatsFormat::kLine;
  if (name == "json") return StatsFormat::kJson;
  throw UsageError(fmt::format("--stats cannot be '{}': give --stats or --stats=json", value));
}

// Turns "--stats json" into "--stats=json". The flag itself takes a value only after "=", or it would swallow
// an argument.
std::vector<std::string> with_stats_joined(std::vector<std::string> arguments) {
  const auto stats = std::ranges::adjacent_find(
      arguments, [](Text first, Text second) { return first == "--stats" && lowercase(second) == "json"; });
  if (stats != arguments.end()) *arguments.erase(stats) = "--stats=json";
  return arguments;
}

bool takes_sound_device(Text word) {
  return lowercase(word) == "--sound" || lowercase(word) == "--microphone";
}

// CLI11 reads -height as -h and -eight. And word processors and web pages turn hyphens into dashes, which
// CLI11 takes for the start of an argument.
bool is_misread_option(Text word) {
  return (word.starts_with("-h") && word != "-h" && word != "-help") || word.starts_with("–") ||
         word.starts_with("—");
}

class Parser {
 public:
  explicit Parser(const std::vector<std::string>& typed) : typed_(typed) {
    app_.formatter(std::make_shared<Help>());
    app_.ignore_case();
    app_.option_defaults()->ignore_case();
    app_.set_help_flag("-h,--help", "Print this help");
    app_.set_version_flag("--version", fmt::format("framewire {}", kVersion), "Print the version");
    app_.require_subcommand(0, 1);
    app_.allow_windows_style_options(false);
    add_shared_options(app_);
    add<AppCommand>("app", "Share and watch from a panel in the browser, with no terminal");
    add<ServeCommand>("serve", "Show this screen to viewers and browsers");
    add<ViewCommand>("view", "Watch a screen that is being served");
    add<CtlCommand>("ctl", "See and steer a running `serve`: let in, send away, pause, stop");
    add<DevicesCommand>("devices", "List or forget the devices that get in without asking");
    add<NdiCommand>("ndi", "Send this screen as an NDI® source, for OBS or vMix");
    add<RecordCommand>("record", "Record this screen, or publish it to a media server");
    add<ShotCommand>("shot", "Save one picture of the screen");
    add<ListCommand>("list", "List the monitors, windows, sound devices and backends");
    add<FindCommand>("find", "List the servers that announce themselves on this network");
    add<CredentialsCommand>("credentials", "Show or renew the certificate and the kept passwords of `serve`");
    add<ServiceCommand>("service", "On Windows, share from start-up on, through the lock screen");
    add<FirewallCommand>("firewall", "On Windows, let the local network reach this program");
    add<DoctorCommand>("doctor", "Try each backend and report what it measured");
    for (const char* name : {"ctl", "devices", "credentials"})
      app_.get_subcommand(name)->add_flag("--service", result_.is_for_service,
                                          "Of the Windows service; needs an administrator");
  }

  CommandLine parse() {
    const auto [arguments, error_prefixes] = with_config_file(typed_, app_);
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
      reject_loose_value(arguments);
      reject_extra_word();
      reject(error.what());
    } catch (const UsageError& error) {
      reject_unknown_option(arguments);
      // An error about a value begins with its option.
      const auto prefix = error_prefixes.find(std::string(split_first_word(error.what()).first));
      if (prefix == error_prefixes.end()) throw;
      throw UsageError(prefix->second + error.what());
    }
    return result_;
  }

 private:
  // Formats the help without CLI11's lists of what each option needs and excludes.
  struct Help : CLI::Formatter {
    Help() { column_width(31); }
    std::string make_option_opts(const CLI::Option* option) const override {
      return option->get_expected_min() > 0 ? ' ' + option->get_type_name() : "";
    }
    std::string make_option_name(const CLI::Option* option, bool positional) const override {
      if (option->check_lname("stats")) return "--stats[=json]";
      if (option->check_lname("files")) return "--files[=FOLDER]";
      if (takes_sound_device(option->get_name())) return option->get_name() + "[=DEVICE]";
      return Formatter::make_option_name(option, positional);
    }
  };

  template <typename Subcommand>
  void add(Text name, Text summary) {
    const auto command = std::make_shared<Subcommand>();
    CLI::App& app = *app_.add_subcommand(name, summary)->group("Commands");
    if (!may_need_options_of(name)) return;
    add_options(app, *command);
    add_shared_options(app);
    app.callback([this, command] { result_.command = *command; });
  }

  // Declaring every command's options takes CLI11 a fifth of the program's start-up. A config file is checked
  // against all of them.
  bool may_need_options_of(Text name) const {
    return std::ranges::any_of(typed_, [&](Text word) {
      return lowercase(word) == name || lowercase(word).starts_with("--config");
    });
  }

  void add_shared_options(CLI::App& app) {
    app.add_flag("--stats{line}")
        ->description("Show rates and timings once a second")
        ->each([this](Text value) { result_.stats = parse_stats(value); });
    app.add_flag_callback(
        "--wait", [this] { result_.waits = true; }, "Wait for a missing display, window, monitor or server");
    app.add_flag_callback(
        "--verbose", [this] { result_.verbose = true; }, "Say more of what happens");
    app.add_flag_callback(
        "--quiet", [this] { result_.quiet = true; },
        "Say only problems, waits and who watches, and no password");
    // with_config_file() has read the file already. The option is declared so that CLI11 accepts and lists
    // it.
    app.add_option("--config")
        ->description("Holds more options, as NAME = VALUE on each line")
        ->type_name("FILE");
  }

  // Returns an empty name if no command was given.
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
    const CLI::App& app = app_.get_subcommands().empty() ? app_ : *app_.get_subcommands().front();
    const std::optional<std::string> meant = likely_option(name.substr(letters), app);
    const bool is_close = meant && "--" + *meant != name;
    reject(fmt::format("there is no option {}{}", name, is_close ? ", but there is --" + *meant : ""));
  }

  void reject_misread_option(const std::vector<std::string>& arguments) const {
    const auto word = std::ranges::find_if(arguments, is_misread_option);
    if (word != arguments.end()) reject_option(*word);
  }

  // An unknown option is reported before all other faults, because it usually causes them: its value is taken
  // for an argument.
  void reject_unknown_option(const std::vector<std::string>& arguments) const {
    reject_misread_option(arguments);
    for (Text word : app_.remaining(true)) {
      if (word.starts_with('-') && word != "-" && word != "--") reject_option(word);
    }
  }

  void reject_loose_value(const std::vector<std::string>& arguments) const {
    const auto option = std::ranges::adjacent_find(arguments, [](Text first, Text second) {
      return (takes_sound_device(first) || lowercase(first) == "--files") && !second.starts_with('-');
    });
    if (option == arguments.end() || app_.remaining(true).empty()) return;
    reject(fmt::format("to name a {}, write {}=\"{}\"", takes_sound_device(*option) ? "device" : "folder",
                       *option, without_url(option[1])));
  }

  void reject_extra_word() const {
    for (Text word : app_.remaining(true)) {
      if (word == "--") continue;
      if (!command_name().empty()) reject(fmt::format("'{}' is one argument too many", without_url(word)));
      const std::optional<std::string> meant = likely_command(word, app_);
      reject(fmt::format("there is no command '{}'{}", without_url(word),
                         meant && *meant != word ? ", but there is " + *meant : ""));
    }
  }

  const std::vector<std::string>& typed_;
  CLI::App app_{"Captures a screen at its full refresh rate and sends it across a LAN.", "framewire"};
  CommandLine result_;
};

}  // namespace

CommandLine parse_command_line(const std::vector<std::string>& arguments) {
  return Parser(with_stats_joined(with_help_as_option(arguments))).parse();
}

}  // namespace framewire::app
