#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace framewire {

// The lines that are not blank, trimmed and in UTF-8, from text as editors save it: UTF-8 or UTF-16, with a
// byte order mark or without, and with any line ends. Broken text stays broken.
std::vector<std::string> text_lines(std::string_view contents);

struct NumberedLine {
  int number = 0;  // from 1, as an editor shows it
  std::string text;
};

// The same lines, with their places in the file.
std::vector<NumberedLine> numbered_lines(std::string_view contents);

// Splits a trimmed line into its first word and the rest, without the blanks between them.
std::pair<std::string_view, std::string_view> split_first_word(std::string_view line);

// Returns the lines of a stored file that follow its header, which must be "framewire KIND 1". Comments,
// which start with #, are left out; code that rewrites a file keeps them by using text_lines(). Throws Error
// with the cause.
std::vector<std::string> stored_lines(std::string_view contents, std::string_view kind);
// The header that stored_lines() expects, with its line end.
std::string stored_header(std::string_view kind);

}  // namespace framewire
