#include "app/config_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/erase.hpp>
#include <boost/algorithm/string/replace.hpp>
#include <sstream>

#include "app/values.hpp"
#include "base/text.hpp"
#include "framewire/error.hpp"
#include "os/config_folder.hpp"
#include "os/text_file.hpp"

namespace framewire::app {
namespace {

constexpr std::size_t kMaxConfigBytes = std::size_t{64} * 1024;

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

std::vector<CLI::ConfigItem> read_items(const std::filesystem::path& path) {
  const std::optional<std::string> contents = read_file(path, kMaxConfigBytes);
  if (!contents) throw Error("it does not exist");
  std::stringstream text;
  for (const std::string& line : text_lines(*contents)) {
    if (line.starts_with('#') || line.starts_with(';')) continue;
    const std::string plain = boost::erase_all_copy(line, "\t");
    if (printable(plain) != plain) throw Error("it is not plain Unicode text: save it as UTF-8");
    text << without_comment(line) << '\n';
  }
  // No option takes a list, so commas, spaces and brackets are just text. These marks are in no line.
  CLI::ConfigBase reader;
  reader.comment('\1')->arrayBounds('\2', '\3')->arrayDelimiter('\4');
  return reader.from_config(text);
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

std::vector<std::string> arguments_from(const std::filesystem::path& path, const CLI::App& program,
                                        const CLI::App& command) {
  std::vector<std::string> arguments;
  for (const CLI::ConfigItem& item : read_items(path)) {
    const CLI::App* section = item.parents.empty() ? &command : command_named(program, item.parents.front());
    if (!section || item.parents.size() > 1)
      throw Error(fmt::format("there is no command '{}'", item.parents.back()));
    const bool marks_section = item.name == "++" || item.name == "--";
    if (marks_section) continue;
    std::string key = boost::replace_all_copy(lowercase(item.name), "_", "-");
    key.erase(0, key.find_first_not_of('-'));
    const CLI::Option* option =
        key == "config" || key == "help" ? nullptr : section->get_option_no_throw("--" + key);
    if (!option) throw Error(fmt::format("`{}` has no option '{}'", section->get_name(), key.substr(0, 60)));
    const auto argument =
        as_argument(*option, item.inputs.empty() ? "" : item.inputs.back(), path.parent_path());
    if (section != &command) continue;
    // The last line for a key counts, also if it switches a flag off.
    std::erase_if(arguments, [&](const std::string& each) {
      return each.substr(0, each.find('=')) == "--" + option->get_lnames().front();
    });
    if (argument) arguments.push_back(*argument);
  }
  return arguments;
}

}  // namespace

std::vector<std::string> with_config_file(std::vector<std::string> arguments, const CLI::App& program) {
  const std::optional<std::string> path = config_path_in(arguments);
  const auto word =
      std::ranges::find_if(arguments, [&](const std::string& each) { return command_named(program, each); });
  if (!path || word == arguments.end()) return arguments;
  try {
    const std::vector<std::string> more =
        arguments_from(parse_path(*path), program, *command_named(program, *word));
    arguments.insert(word + 1, more.begin(), more.end());
  } catch (const std::runtime_error& error) {
    throw UsageError(fmt::format("cannot use the config file {}: {}", *path, error.what()));
  }
  return arguments;
}

}  // namespace framewire::app
