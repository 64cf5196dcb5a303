#include "capture/portal/tokens.hpp"

#include <algorithm>
#include <map>
#include <sstream>

#include "base/text.hpp"
#include "framewire/error.hpp"
#include "os/config_folder.hpp"

namespace framewire::portal {
namespace {

// Each further line is a token, a space and what it is for.
constexpr std::string_view kFirstLine = "framewire portal tokens 1";

std::filesystem::path token_file() { return config_folder() / "portal-tokens"; }

std::string purpose_of(const CaptureOptions& options) {
  if (!options.window.empty()) return "window " + printable(options.window);
  return options.monitor.empty() ? "monitor" : "monitor " + printable(options.monitor);
}

std::map<std::string, std::string> load_all() {
  std::map<std::string, std::string> tokens;
  std::istringstream lines(read_file(token_file()).value_or(""));
  std::string line;
  if (std::getline(lines, line) && line != kFirstLine) {
    throw Error(to_utf8(token_file()) + " is damaged or from a newer framewire: delete it");
  }
  while (std::getline(lines, line)) {
    const std::size_t space = line.find(' ');
    if (space != std::string::npos) tokens[line.substr(space + 1)] = line.substr(0, space);
  }
  return tokens;
}

bool is_one_word(const std::string& token) {
  return std::ranges::all_of(token, [](char each) { return each > ' ' && each < 0x7f; });
}

}  // namespace

std::string load_token(const CaptureOptions& options) {
  const std::string token = load_all()[purpose_of(options)];
  return is_one_word(token) ? token : "";
}

void store_token(const CaptureOptions& options, const std::string& token) {
  if (!is_one_word(token)) throw Error("the portal's restore token is not a single word");
  std::map<std::string, std::string> tokens = load_all();
  tokens[purpose_of(options)] = token;
  std::string text = std::string(kFirstLine) + '\n';
  for (const auto& [purpose, each] : tokens) {
    if (!each.empty()) text += each + ' ' + purpose + '\n';
  }
  write_private_file(token_file(), text);
}

}  // namespace framewire::portal
