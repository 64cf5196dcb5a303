#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace framewire {

// Returns the lines that are not blank, trimmed and in UTF-8. The text may be saved as editors save it: in
// UTF-8 or, with a byte order mark, in UTF-16, and with any line ends. Broken text stays broken.
std::vector<std::string> text_lines(std::string_view contents);

struct NumberedLine {
  int number = 0;  // from 1, as an editor shows it
  std::string text;
};

// As text_lines(), with each line's number.
std::vector<NumberedLine> numbered_lines(std::string_view contents);

// UTF-16 without a byte order mark is read as UTF-8, and its lines then hold zero bytes. A reader that
// refuses such a line gives kZeroBytesProblem as the cause, after a subject such as "it" or "the file".
inline bool has_zero_byte(std::string_view line) { return line.find('\0') != line.npos; }
inline constexpr const char* kZeroBytesProblem =
    "holds zero bytes, as UTF-16 without a byte order mark does: save the file as UTF-8";

// Splits a trimmed line into its first word and the rest, without the blanks between them.
std::pair<std::string_view, std::string_view> split_first_word(std::string_view line);

// Returns the lines of a stored file that follow its header, which must be "framewire KIND 1". Comments,
// which start with #, are left out; code that rewrites a file keeps them by using text_lines(). Throws Error
// with the cause.
std::vector<std::string> stored_lines(std::string_view contents, std::string_view kind);
// The header that stored_lines() expects, with its line end.
std::string stored_header(std::string_view kind);

}  // namespace framewire
