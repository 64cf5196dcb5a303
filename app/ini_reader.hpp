#pragma once

#include <optional>
#include <string>
#include <vector>

namespace framewire::app {

// What one line of an INI file says.
struct IniLine {
  // The section that the line belongs to, as the names between its dots. The list is empty outside any
  // section. The line "serve.fps = 60" names its section itself.
  std::vector<std::string> section;
  std::optional<std::string> key;  // nothing for a heading or a separator
  std::string value;               // "true" for a key that stands alone
};

// Reads the lines of one INI file in order. The reader knows only the syntax, and nothing of our options.
class IniReader {
 public:
  // Takes a line from text_lines(). Returns nothing for a comment. Throws Error if the line is not text.
  std::optional<IniLine> read(const std::string& line);

 private:
  std::vector<std::string> section_;  // of the last heading
};

}  // namespace framewire::app
