#include "platform/linux/portal/tokens.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <vector>

#include "base/text.hpp"
#include "framewire/error.hpp"
#include "os/config_folder.hpp"
#include "os/text_file.hpp"

namespace framewire::portal {
namespace {

// Each line after the first is a token and what it is for.
constexpr std::string_view kTokensKind = "portal tokens";

std::filesystem::path token_file() { return config_folder() / "portal-tokens"; }

// Returns the text with single spaces between its words, since people who edit the file may change the
// spacing.
std::string single_spaced(std::string_view text) {
  std::string words;
  while (!text.empty()) {
    const auto [word, rest] = split_first_word(text);
    words += fmt::format("{}{}", words.empty() ? "" : " ", word);
    text = rest;
  }
  return words;
}

std::string purpose_of(const CaptureOptions& options) {
  // GNOME restores a choice as it was, so a choice that was made without the clipboard would never gain the
  // clipboard.
  if (options.clipboard) return single_spaced("clipboard " + printable(options.monitor));
  if (options.control) return single_spaced("control " + printable(options.monitor));
  return single_spaced(options.window.empty() ? "monitor " + printable(options.monitor)
                                              : "window " + printable(options.window));
}

bool is_for(const std::string& line, const std::string& purpose) {
  return !line.starts_with('#') && single_spaced(split_first_word(line).second) == purpose;
}

// The first line and the comments are included. Throws if the file is not one that this version can read.
std::vector<std::string> all_lines(const std::optional<std::string>& contents) {
  std::vector<std::string> lines = text_lines(contents.value_or(""));
  if (lines.empty()) return text_lines(stored_header(kTokensKind));
  try {
    stored_lines(*contents, kTokensKind);
  } catch (const Error& error) {
    throw Error(fmt::format("cannot use {} ({}): mend it, or delete it to be asked again",
                            printable(to_utf8(token_file())), error.what()));
  }
  return lines;
}

bool is_one_word(std::string_view token) {
  return !token.starts_with('#') &&
         std::ranges::all_of(token, [](char each) { return each > ' ' && each < 0x7f; });
}

}  // namespace

std::string load_token(const CaptureOptions& options) {
  const std::string purpose = purpose_of(options);
  std::string token;
  for (const std::string& line : all_lines(read_file(token_file()))) {
    if (is_for(line, purpose)) token = split_first_word(line).first;
  }
  return is_one_word(token) ? token : "";
}

void store_token(const CaptureOptions& options, const std::string& token) {
  if (!is_one_word(token)) throw Error("the portal's restore token is not a single word");
  const std::string purpose = purpose_of(options);
  change_private_file(token_file(), [&](const std::optional<std::string>& contents) {
    std::string text;
    for (const std::string& line : all_lines(contents)) {
      if (!is_for(line, purpose)) text += line + '\n';
    }
    return token.empty() ? text : fmt::format("{}{} {}\n", text, token, purpose);
  });
}

}  // namespace framewire::portal
