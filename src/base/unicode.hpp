#pragma once

#include <string>
#include <string_view>

// Text that other programs wrote, such as window titles.
namespace framewire {

std::string latin1_to_utf8(std::string_view text);

// Drops the bytes that are not UTF-8.
std::string valid_utf8(std::string_view text);

// As printable(), but tabs and line breaks become spaces, and invisible characters, such as direction marks,
// are dropped.
std::string plain_line(std::string_view text);

// The same for texts that people would call the same: whatever their letter case, their kinds of dash, quote
// and space, and all that plain_line() changes.
std::string search_key(std::string_view text);

}  // namespace framewire
