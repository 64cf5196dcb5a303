#include "protocol/vectors.hpp"

#include <fmt/format.h>

#include "base/text.hpp"
#include "support/environment.hpp"

namespace framewire::test {

Json vectors_of(const std::string& section) {
  Json list = Json::parse(read_file(FRAMEWIRE_VECTORS)).at(section);
  if (list.empty()) throw Error("there are no vectors for " + section);
  return list;
}

std::string digits_of(const Json& hex) {
  std::string digits;
  for (const Json& item : hex.is_array() ? hex : Json::array({hex})) {
    const auto line = item.get<std::string>();
    digits += line.substr(0, line.find('#'));
  }
  std::erase(digits, ' ');
  return digits;
}

Bytes bytes_from_hex(const Json& hex) {
  const std::string digits = digits_of(hex);
  if (digits.size() % 2 != 0) throw Error("half a byte is missing from " + digits);
  Bytes bytes;
  for (std::size_t at = 0; at < digits.size(); at += 2)
    bytes.push_back(parse_integer<std::uint8_t>(digits.substr(at, 2), 16).value());
  return bytes;
}

std::string to_hex(ByteSpan bytes) {
  std::string digits;
  for (const std::uint8_t byte : bytes) digits += fmt::format("{:02x}", byte);
  return digits;
}

}  // namespace framewire::test
