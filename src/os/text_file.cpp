#include "os/text_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdint>

#include "base/text.hpp"
#include "framewire/error.hpp"

namespace framewire {
namespace {

constexpr int kFormatVersion = 1;
constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
// This byte is never valid UTF-8, so the code that uses the text will refuse it.
constexpr std::string_view kBrokenText = "\xFF";

std::string from_utf16(std::string_view bytes, bool big_endian) {
  if (bytes.size() % 2 != 0) return std::string(kBrokenText);
  std::u16string units;
  for (std::size_t at = 0; at < bytes.size(); at += 2) {
    const auto high = static_cast<std::uint8_t>(bytes[big_endian ? at : at + 1]);
    const auto low = static_cast<std::uint8_t>(bytes[big_endian ? at + 1 : at]);
    units += static_cast<char16_t>(high << 8 | low);
  }
  return utf16_to_utf8(units).value_or(std::string(kBrokenText));
}

std::string decode(std::string_view bytes) {
  if (bytes.starts_with("\xFF\xFE")) return from_utf16(bytes, false);
  if (bytes.starts_with("\xFE\xFF")) return from_utf16(bytes, true);
  return std::string(bytes);
}

}  // namespace

std::vector<NumberedLine> numbered_lines(std::string_view contents) {
  const std::string text = decode(contents);
  std::string_view rest = text;
  std::vector<NumberedLine> lines;
  for (int number = 1; !rest.empty();) {
    if (rest.starts_with(kByteOrderMark)) {
      // Joining files leaves a byte order mark at the start of a later line too.
      rest.remove_prefix(kByteOrderMark.size());
    } else if (rest.front() == ' ' || rest.front() == '\t' || rest.starts_with("\r\n")) {
      rest.remove_prefix(1);
    } else if (rest.front() == '\r' || rest.front() == '\n') {
      rest.remove_prefix(1);
      ++number;
    } else {
      const std::string_view line = rest.substr(0, rest.find_first_of("\r\n"));
      lines.push_back({number, std::string(line.substr(0, line.find_last_not_of(" \t") + 1))});
      rest.remove_prefix(line.size());
    }
  }
  return lines;
}

std::vector<std::string> text_lines(std::string_view contents) {
  std::vector<std::string> lines;
  for (NumberedLine& line : numbered_lines(contents)) lines.push_back(std::move(line.text));
  return lines;
}

std::pair<std::string_view, std::string_view> split_first_word(std::string_view line) {
  constexpr std::string_view kBlanks = " \t";
  const std::string_view word = line.substr(0, line.find_first_of(kBlanks));
  return {word, line.substr(std::min(line.find_first_not_of(kBlanks, word.size()), line.size()))};
}

std::vector<std::string> stored_lines(std::string_view contents, std::string_view kind) {
  auto lines = text_lines(contents);
  std::erase_if(lines, [](const std::string& line) { return line.starts_with('#'); });
  std::string_view rest = lines.empty() ? std::string_view() : lines[0];
  // A crash can leave a file of nothing but zeros, which is damage and no encoding.
  const bool is_all_zeros = contents.find_first_not_of('\0') == contents.npos;
  if (has_zero_byte(rest) && !is_all_zeros) throw Error(fmt::format("it {}", kZeroBytesProblem));
  const auto take_word = [](std::string_view& text) {
    const auto [word, after] = split_first_word(text);
    text = after;
    return word;
  };
  bool named = take_word(rest) == "framewire";
  while (named && !kind.empty()) named = take_word(rest) == take_word(kind);
  const int version = named ? parse_integer<int>(take_word(rest)).value_or(0) : 0;
  if (version > kFormatVersion) throw Error(fmt::format("it has format {}, from a newer framewire", version));
  if (version != kFormatVersion) throw Error("its first line is damaged");
  lines.erase(lines.begin());
  return lines;
}

std::string stored_header(std::string_view kind) {
  return fmt::format("framewire {} {}\n", kind, kFormatVersion);
}

}  // namespace framewire
