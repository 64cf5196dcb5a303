#include "app/ini_reader.hpp"

#include <fmt/format.h>

#include <boost/algorithm/string/erase.hpp>
#include <boost/algorithm/string/trim.hpp>
#include <sstream>

#include "base/text.hpp"
#include "framewire/error.hpp"
#include "os/text_file.hpp"

namespace framewire::app {
namespace {

// A shorter line, such as "--" or "//", can name no option or command, and is skipped as a separator.
constexpr std::size_t kShortestLineBytes = 3;

void check_is_text(const std::string& line) {
  if (has_zero_byte(line)) throw Error(fmt::format("it {}", kZeroBytesProblem));
  const std::string without_tabs = boost::erase_all_copy(line, "\t");
  if (printable(without_tabs) != without_tabs) {
    throw Error("it is not plain Unicode text: save the file as UTF-8");
  }
}

bool is_quote(char letter) { return letter == '"' || letter == '\''; }

std::string unquoted(const std::string& text) {
  const bool is_quoted = text.size() > 1 && is_quote(text.front()) && text.back() == text.front();
  return is_quoted ? text.substr(1, text.size() - 2) : text;
}

bool is_bracketed(const std::string& text) { return text.starts_with('[') && text.ends_with(']'); }

// A # or ; starts a comment only with a blank on both sides, so that a title such as "Issue #12" stays whole.
// After a quoted value, a blank before the mark is enough.
std::string without_comment(const std::string& line) {
  const auto is_blank = [&](std::size_t at) {
    return at >= line.size() || line[at] == ' ' || line[at] == '\t';
  };
  const std::size_t equals = line.find('=');
  const std::size_t value = line.find_first_not_of(" \t", equals == line.npos ? 0 : equals + 1);
  const bool is_quoted = value != line.npos && is_quote(line[value]);
  const std::size_t closing_quote = is_quoted ? line.find(line[value], value + 1) : 0;
  for (std::size_t at = closing_quote; at < line.size(); ++at) {
    const bool is_mark = line[at] == '#' || line[at] == ';';
    if (is_mark && is_blank(at - 1) && (is_quoted || is_blank(at + 1))) return line.substr(0, at);
  }
  return line;
}

// Returns at least one name.
std::vector<std::string> split_at_dots(const std::string& text) {
  std::vector<std::string> names;
  std::istringstream stream(text);
  for (std::string name; std::getline(stream, name, '.');) names.push_back(unquoted(name));
  if (names.empty()) names.emplace_back();
  return names;
}

// TOML's [[serve]] means the same as [serve], and [default] or [] ends any section.
std::vector<std::string> parse_heading(const std::string& heading) {
  std::string name = heading.substr(1, heading.size() - 2);
  if (is_bracketed(name)) name = name.substr(1, name.size() - 2);
  if (name.empty() || lowercase(name) == "default") return {};
  return split_at_dots(name);
}

IniLine parse_assignment(const std::string& text, std::vector<std::string> section) {
  const std::size_t equals = text.find('=');
  const std::vector<std::string> names = split_at_dots(boost::trim_copy(text.substr(0, equals)));
  section.insert(section.end(), names.begin(), names.end() - 1);
  return {.section = std::move(section),
          .key = names.back(),
          .value = equals == text.npos ? "true" : unquoted(boost::trim_copy(text.substr(equals + 1)))};
}

}  // namespace

std::optional<IniLine> IniReader::read(const std::string& line) {
  if (line.starts_with('#') || line.starts_with(';')) return std::nullopt;
  check_is_text(line);
  const std::string text = boost::trim_copy(without_comment(line));
  if (is_bracketed(text)) {
    section_ = parse_heading(text);
    return IniLine{.section = section_};
  }
  if (text.size() < kShortestLineBytes) return std::nullopt;
  IniLine assignment = parse_assignment(text, section_);
  // A line such as "-- ==== sound ====" is a separator too.
  if (assignment.key == "--" || assignment.key == "++") assignment.key.reset();
  return assignment;
}

}  // namespace framewire::app
