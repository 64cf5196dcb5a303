#include "app/config_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/erase.hpp>
#include <boost/algorithm/string/replace.hpp>
#include <boost/algorithm/string/trim.hpp>
#include <sstream>

#include "app/likely_word.hpp"
#include "app/values.hpp"
#include "base/text.hpp"
#include "framewire/error.hpp"
#include "os/config_folder.hpp"
#include "os/text_file.hpp"

namespace framewire::app {
namespace {

constexpr std::size_t kMaxConfigBytes = std::size_t{64} * 1024;
constexpr std::size_t kMaxQuotedBytes = 60;

const CLI::App* command_named(const CLI::App& program, const std::string& name) {
  const auto found = program.get_subcommands([&](const CLI::App* each) { return each->check_name(name); });
  return found.empty() ? nullptr : found.front();
}

std::optional<std::string> config_path_in(const std::vector<std::string>& arguments) {
  for (auto word = arguments.begin(); word != arguments.end() && *word != "--"; ++word) {
    if (lowercase(*word).starts_with("--config=")) return word->substr(word->find('=') + 1);
    if (lowercase(*word) == "--config" && word + 1 != arguments.end()) return word[1];
  }
  return std::nullopt;
}

// CLI11 would also cut a title such as "Issue #12" short.
std::string without_comment(const std::string& line) {
  const std::size_t value = line.find_first_not_of(" \t", line.find('=') + 1);
  const bool is_quoted = value != line.npos && (line[value] == '"' || line[value] == '\'');
  const std::size_t start = is_quoted ? line.find(line[value], value + 1) : 0;
  for (std::size_t mark = line.find_first_of("#;", start); mark != line.npos;
       mark = line.find_first_of("#;", mark + 1)) {
    const auto is_blank = [&](std::size_t at) {
      return at >= line.size() || line[at] == ' ' || line[at] == '\t';
    };
    if (is_blank(mark - 1) && (is_quoted || is_blank(mark + 1))) return line.substr(0, mark);
  }
  return line;
}

// CLI11 tells no line's number, so it reads one line at a time, under the heading of that line's section.
std::vector<CLI::ConfigItem> items_of(const std::string& heading, const std::string& line) {
  std::stringstream text(heading + '\n' + line);
  // No option takes a list, so commas, spaces and brackets are just text. These marks are in no line.
  CLI::ConfigBase reader;
  reader.comment('\1')->arrayBounds('\2', '\3')->arrayDelimiter('\4');
  return reader.from_config(text);
}

const CLI::App& section_of(const CLI::ConfigItem& item, const CLI::App& program, const CLI::App& command) {
  if (item.parents.empty()) return command;
  const CLI::App* section = item.parents.size() == 1 ? command_named(program, item.parents.front()) : nullptr;
  if (section) return *section;
  const std::optional<std::string> likely = likely_command(item.parents.back(), program);
  throw Error(
      fmt::format("there is no command '{}'{}", item.parents.back().substr(0, kMaxQuotedBytes),
                  likely && item.parents.size() == 1 ? fmt::format("; did you mean '{}'?", *likely) : ""));
}

const CLI::Option* option_named(const CLI::App& command, const std::string& key) {
  return key == "config" || key == "help" ? nullptr : command.get_option_no_throw("--" + key);
}

// Empty if there is nothing to suggest.
std::string advice_for_key(const std::string& key, const CLI::App& section, const CLI::App& program) {
  const std::string first_word = key.substr(0, key.find_first_of(" \t:"));
  if (option_named(section, first_word)) return fmt::format("; write {} = VALUE", first_word);
  for (const CLI::App* other : program.get_subcommands({})) {
    if (option_named(*other, key))
      return fmt::format("; `{0}` has, so put it under [{0}]", other->get_name());
  }
  // Such as "password" for "password-file".
  for (const std::string& guess : {key + "-file", likely_option(key, section).value_or("")}) {
    if (option_named(section, guess)) return fmt::format("; did you mean '{}'?", guess);
  }
  return "";
}

const CLI::Option& option_of(const CLI::ConfigItem& item, const CLI::App& section, const CLI::App& program) {
  std::string key = boost::replace_all_copy(lowercase(item.name), "_", "-");
  key.erase(0, key.find_first_not_of('-'));
  if (const CLI::Option* option = option_named(section, key)) return *option;
  throw Error(fmt::format("`{}` has no option '{}'{}", section.get_name(), key.substr(0, kMaxQuotedBytes),
                          advice_for_key(key, section, program)));
}

// Nothing for a flag that is off.
std::optional<std::string> as_argument(const CLI::Option& option, const std::string& value,
                                       const std::filesystem::path& folder) {
  const std::string name = "--" + option.get_lnames().front();
  if (option.get_expected_min() > 0) {
    if (value.empty()) throw Error(fmt::format("{} has no value", name.substr(2)));
    return fmt::format("{}={}", name,
                       option.get_type_name() == "FILE" ? to_utf8(folder / parse_path(value)) : value);
  }
  const std::string word = lowercase(value);
  if (word == "true" || word == "yes" || word == "on" || word == "1") return name;
  if (word == "false" || word == "no" || word == "off" || word == "0") return std::nullopt;
  if (option.get_fnames().empty())
    throw Error(fmt::format("{} cannot be '{}': give true or false", name.substr(2), printable(value)));
  return fmt::format("{}={}", name, value);
}

// What a file says of one option.
struct Setting {
  std::string option;                   // such as "--fps"
  std::optional<std::string> argument;  // as as_argument() gives it
  int line = 0;
};

std::vector<Setting> read_settings(const std::filesystem::path& path, const CLI::App& program,
                                   const CLI::App& command) {
  const std::optional<std::string> contents = read_file(path, kMaxConfigBytes);
  if (!contents) throw Error("it does not exist");
  std::vector<Setting> settings;
  std::string heading;
  const auto read_line = [&](int number, const std::string& line) {
    if (has_zero_byte(line)) throw Error(fmt::format("it {}", kZeroBytesProblem));
    const std::string plain = boost::erase_all_copy(line, "\t");
    if (printable(plain) != plain) throw Error("it is not plain Unicode text: save the file as UTF-8");
    const std::string text = boost::trim_copy(without_comment(line));
    const bool is_heading = text.starts_with('[') && text.ends_with(']');
    if (is_heading) heading = text;
    for (const CLI::ConfigItem& item : items_of(heading, is_heading ? "" : text)) {
      const CLI::App& section = section_of(item, program, command);
      const bool marks_section = item.name == "++" || item.name == "--";
      if (marks_section) continue;
      const CLI::Option& option = option_of(item, section, program);
      const Setting setting{
          "--" + option.get_lnames().front(),
          as_argument(option, item.inputs.empty() ? "" : item.inputs.back(), path.parent_path()), number};
      if (&section != &command) continue;
      // The last line for a key counts, also if it switches a flag off.
      std::erase_if(settings, [&](const Setting& each) { return each.option == setting.option; });
      settings.push_back(setting);
    }
  };
  for (const auto& [number, line] : numbered_lines(*contents)) {
    try {
      if (!line.starts_with('#') && !line.starts_with(';')) read_line(number, line);
    } catch (const Error& error) {
      throw Error(fmt::format("line {}: {}", number, error.what()));
    }
  }
  return settings;
}

bool is_typed(const std::string& option, const std::vector<std::string>& arguments) {
  return std::ranges::any_of(arguments, [&](const std::string& each) {
    return lowercase(each.substr(0, each.find('='))) == option;
  });
}

}  // namespace

ConfiguredArguments with_config_file(std::vector<std::string> arguments, const CLI::App& program) {
  const std::optional<std::string> path = config_path_in(arguments);
  const auto word =
      std::ranges::find_if(arguments, [&](const std::string& each) { return command_named(program, each); });
  if (!path || word == arguments.end()) return {std::move(arguments), {}};
  const std::string error_prefix = fmt::format("cannot use the config file {}: ", *path);
  std::vector<Setting> settings;
  try {
    settings = read_settings(parse_path(*path), program, *command_named(program, *word));
  } catch (const std::runtime_error& error) {
    throw UsageError(error_prefix + error.what());
  }

  ConfiguredArguments result{{arguments.begin(), word + 1}, {}};
  for (const auto& [option, argument, line] : settings) {
    if (argument) result.arguments.push_back(*argument);
    if (!is_typed(option, arguments))
      result.error_prefixes[option] = fmt::format("{}line {}: ", error_prefix, line);
  }
  result.arguments.insert(result.arguments.end(), word + 1, arguments.end());
  return result;
}

}  // namespace framewire::app
