#pragma once

#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "base/bytes.hpp"

// Reads vectors.json, which explains its own form.
namespace framewire::test {

using Json = nlohmann::json;
using Bytes = std::vector<std::uint8_t>;

// One of the file's lists. Throws if it is missing or empty.
Json vectors_of(const std::string& section);

// The digits of a string or a list of strings, without spaces and comments.
std::string digits_of(const Json& hex);
Bytes bytes_from_hex(const Json& hex);
std::string to_hex(ByteSpan bytes);

}  // namespace framewire::test
