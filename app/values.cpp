#include "app/values.hpp"

#include <fmt/format.h>

#include <charconv>
#include <cmath>

#include "base/text.hpp"
#include "framewire/error.hpp"
#include "framewire/server.hpp"
#include "image/geometry.hpp"

namespace framewire::app {
namespace {

std::optional<double> to_number(std::string_view text) {
  double value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc{} || end != text.data() + text.size() || !std::isfinite(value)) return std::nullopt;
  return value;
}

// Two whole numbers from `least` up, with `separator` between them.
template <typename Pair>
std::optional<Pair> to_pair(std::string_view text, char separator, int least) {
  const std::size_t middle = text.find(separator);
  if (middle == std::string_view::npos) return std::nullopt;
  const auto first = parse_integer<int>(text.substr(0, middle));
  const auto second = parse_integer<int>(text.substr(middle + 1));
  if (!first || !second || std::min(*first, *second) < least) return std::nullopt;
  return Pair{*first, *second};
}

}  // namespace

int parse_whole_number(std::string_view text, int least, int most) {
  const auto value = parse_integer<int>(text);
  if (!value || *value < least || *value > most) {
    throw UsageError(fmt::format("give a whole number from {} to {}", least, most));
  }
  return *value;
}

double parse_number(std::string_view text, double least, double most) {
  const auto value = to_number(text);
  if (!value || *value < least || *value > most) {
    throw UsageError(fmt::format("give a number from {} to {}", least, most));
  }
  return *value;
}

std::string parse_text(std::string_view text) {
  if (text.empty()) throw UsageError("give a value that is not empty");
  return std::string(text);
}

std::filesystem::path parse_path(std::string_view utf8) {
  const std::string text = parse_text(utf8);
  return std::u8string(text.begin(), text.end());
}

double parse_fps(std::string_view text) {
  const auto ratio = to_pair<std::pair<int, int>>(text, '/', 1);
  const double fps = ratio ? static_cast<double>(ratio->first) / ratio->second : to_number(text).value_or(0);
  if (fps < 1 || fps > 1000) throw UsageError("give a rate from 1 to 1000, such as 144, 59.94 or 60000/1001");
  return fps;
}

Rect parse_region(std::string_view text) {
  const std::size_t plus = text.find('+');
  const auto size = to_pair<Size>(text.substr(0, plus), 'x', 1);
  const auto origin =
      plus == std::string_view::npos ? Point{} : to_pair<Point>(text.substr(plus + 1), '+', 0);
  if (!size || !origin) throw UsageError("give WIDTHxHEIGHT+X+Y, such as 1280x720+100+50");
  return rect_at(*origin, *size);
}

void parse_scale(std::string_view text, CaptureOptions& options) {
  options.size = to_pair<Size>(text, 'x', 1);
  if (options.size) return;
  options.scale = to_number(text).value_or(0);
  if (options.scale <= 0) throw UsageError("give a factor, such as 0.5, or a size, such as 1280x720");
}

int parse_quality(std::string_view text) {
  if (text == "auto") return ServerOptions::kAutoQuality;
  if (text == "exact") return ServerOptions::kExactQuality;
  const int quality = parse_integer<int>(text).value_or(0);
  if (quality < 1 || quality > 100) throw UsageError("give auto, exact or a whole number from 1 to 100");
  return quality;
}

}  // namespace framewire::app
