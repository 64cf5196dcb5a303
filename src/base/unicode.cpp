#include "base/unicode.hpp"

#include <utf8proc.h>

#include <boost/locale/encoding_utf.hpp>
#include <cstdlib>
#include <new>

#include "base/handle.hpp"
#include "base/text.hpp"

namespace framewire {
namespace {

std::string map_characters(std::string_view text, int options) {
  const std::string input = valid_utf8(text);
  utf8proc_uint8_t* output = nullptr;
  const utf8proc_ssize_t length =
      utf8proc_map(reinterpret_cast<const utf8proc_uint8_t*>(input.data()), std::ssize(input), &output,
                   static_cast<utf8proc_option_t>(options));
  const Handle<utf8proc_uint8_t, std::free> owner(output);
  if (length < 0) throw std::bad_alloc();  // Nothing else can fail for valid text.
  return {output, output + length};
}

}  // namespace

std::string latin1_to_utf8(std::string_view text) {
  // Latin-1 is the first 256 characters of Unicode.
  const auto* bytes = reinterpret_cast<const unsigned char*>(text.data());
  return boost::locale::conv::utf_to_utf<char>(std::u32string(bytes, bytes + text.size()));
}

std::string valid_utf8(std::string_view text) {
  return boost::locale::conv::utf_to_utf<char>(text.data(), text.data() + text.size());
}

std::string plain_line(std::string_view text) {
  return printable(map_characters(text, UTF8PROC_STRIPCC | UTF8PROC_IGNORE));
}

std::string search_key(std::string_view text) {
  return map_characters(plain_line(text),
                        UTF8PROC_CASEFOLD | UTF8PROC_COMPOSE | UTF8PROC_COMPAT | UTF8PROC_LUMP);
}

}  // namespace framewire
