#pragma once

#include <string>
#include <string_view>

// Text that other programs wrote, such as window titles.
namespace framewire {

std::string latin1_to_utf8(std::string_view text);

// Drops the bytes that are not UTF-8.
std::string valid_utf8(std::string_view text);

// With a question mark for each character that Latin-1 lacks.
std::string utf8_to_latin1(std::string_view text);
// The text of one code point, and of a letter with a combining mark as one character where there is such.
std::string utf8_of(char32_t letter, char32_t mark = 0);

// Valid UTF-8 up to the first NUL, with LF between lines.
std::string clipboard_text(std::string_view text);
std::string with_crlf(std::string_view text);

// As printable(), but tabs and line breaks become spaces, and invisible characters, such as direction marks,
// are dropped.
std::string plain_line(std::string_view text);

// The same for texts that people would call the same: whatever their letter case, their kinds of dash, quote
// and space, and all that plain_line() changes.
std::string search_key(std::string_view text);

}  // namespace framewire
