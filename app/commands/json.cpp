#include "app/commands/json.hpp"

#include <fmt/format.h>

#include <cmath>

#include "base/text.hpp"

namespace framewire::app {

Json::Json(std::string_view text) : text_("\"") {
  for (const char byte : printable(text)) {
    if (byte == '"' || byte == '\\') text_ += '\\';
    text_ += byte;
  }
  text_ += '"';
}

Json::Json(double number) {
  if (std::isfinite(number)) text_ = fmt::format("{}", std::round(number * 1000) / 1000);
}

Json Json::object(const Members& members) {
  std::string inside;
  for (const auto& [name, value] : members) {
    inside += fmt::format("{}{}:{}", inside.empty() ? "" : ",", Json(name).text_, value.text_);
  }
  Json result;
  result.text_ = '{' + inside + '}';
  return result;
}

Json Json::array(const std::vector<Json>& items) {
  std::string inside;
  for (const Json& item : items) inside += (inside.empty() ? "" : ",") + item.text_;
  Json result;
  result.text_ = '[' + inside + ']';
  return result;
}

}  // namespace framewire::app
