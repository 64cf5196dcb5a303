#pragma once

#include <algorithm>
#include <array>
#include <functional>
#include <string_view>

// The MIME types under which Linux programs offer what they have copied.
namespace framewire {

// The types of UTF-8 text, the best first.
inline constexpr std::array<const char*, 3> kTextTypes{"text/plain;charset=utf-8", "UTF8_STRING",
                                                       "text/plain"};

// Password managers and browsers offer this type beside a password, with this content.
inline constexpr const char* kSecretType = "x-kde-passwordManagerHint";
inline constexpr std::string_view kSecretTypeContent = "secret";

// `types` is a range of strings.
bool has_secret_type(const auto& types) {
  return std::ranges::count(types, std::string_view(kSecretType)) > 0;
}

// Returns null if none of the types is text.
const char* best_text_type(const auto& types) {
  const auto found = std::ranges::find_first_of(kTextTypes, types, std::equal_to<std::string_view>());
  return found == kTextTypes.end() ? nullptr : *found;
}

}  // namespace framewire
