#pragma once

#include <concepts>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace framewire::app {

// One JSON value, written out on one line. The program never reads JSON.
class Json {
 public:
  using Members = std::vector<std::pair<std::string, Json>>;

  // NOLINTBEGIN(google-explicit-constructor): so that documents can be written as lists
  Json() = default;
  Json(std::string_view text);  // made printable(), so it is safe in a terminal too
  Json(const std::string& text) : Json(std::string_view(text)) {}
  Json(double number);  // rounded to three decimals
  template <std::integral Integer>
  Json(Integer value)
      : text_(!std::same_as<Integer, bool> ? std::to_string(value)
              : value                      ? "true"
                                           : "false") {}
  template <typename T>
  Json(const std::optional<T>& value) : Json(value ? Json(*value) : Json()) {}
  // NOLINTEND(google-explicit-constructor)

  static Json object(const Members& members);
  static Json array(const std::vector<Json>& items);
  static Json text_or_null(std::string_view text) { return text.empty() ? Json() : Json(text); }

  const std::string& text() const { return text_; }

 private:
  std::string text_ = "null";
};

}  // namespace framewire::app
