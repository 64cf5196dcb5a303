#pragma once

#include <charconv>
#include <optional>
#include <string>
#include <string_view>

namespace framewire {

// Replaces control characters and broken UTF-8, so that a stranger's text cannot steer a terminal.
std::string printable(std::string_view text);

// Returns nothing if the text is not valid UTF-16.
std::optional<std::string> utf16_to_utf8(std::u16string_view text);

// Lowers ASCII letters only.
std::string lowercase(std::string_view text);

// Returns nothing unless the whole of `text` is an integer that fits the type.
template <typename Integer>
std::optional<Integer> parse_integer(std::string_view text, int base = 10) {
  Integer value{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value, base);
  if (error != std::errc{} || end != text.data() + text.size()) return std::nullopt;
  return value;
}

}  // namespace framewire
