#include "base/text.hpp"

#include <iterator>

#include <boost/locale/utf.hpp>

namespace framewire {
namespace {

namespace utf = boost::locale::utf;

bool is_printable(utf::code_point code) {
  const bool control = code < 0x20 || (code >= 0x7f && code < 0xa0);
  const bool reorders_text = (code >= 0x2028 && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069);
  return code != utf::illegal && code != utf::incomplete && !control && !reorders_text;
}

}  // namespace

std::string printable(std::string_view text) {
  std::string result;
  while (!text.empty()) {
    auto end = text.begin();
    const bool keep = is_printable(utf::utf_traits<char>::decode(end, text.end()));
    const auto length = keep ? static_cast<std::size_t>(end - text.begin()) : 1;
    result += keep ? text.substr(0, length) : "?";
    text.remove_prefix(length);
  }
  return result;
}

std::optional<std::string> utf16_to_utf8(std::u16string_view text) {
  std::string result;
  for (auto next = text.begin(); next != text.end();) {
    const utf::code_point code = utf::utf_traits<char16_t>::decode(next, text.end());
    if (code == utf::illegal || code == utf::incomplete) return std::nullopt;
    utf::utf_traits<char>::encode(code, std::back_inserter(result));
  }
  return result;
}

std::string lowercase(std::string_view text) {
  std::string result(text);
  for (char& letter : result) {
    if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
  }
  return result;
}

}  // namespace framewire
