#pragma once

#include <filesystem>
#include <string_view>

#include "framewire/capture.hpp"

// The values that options take. Each function throws a UsageError that says what the value must be.
namespace framewire::app {

int parse_whole_number(std::string_view text, int least, int most);
double parse_number(std::string_view text, double least, double most);
// An empty value is most likely an unset shell variable, and must not pass for the default.
std::string parse_text(std::string_view text);
std::filesystem::path parse_path(std::string_view utf8);

double parse_fps(std::string_view text);                           // 144, 59.94 or 60000/1001
Rect parse_region(std::string_view text);                          // WxH+X+Y
void parse_scale(std::string_view text, CaptureOptions& options);  // FACTOR or WxH
int parse_quality(std::string_view text);                          // auto, exact or 1..100

}  // namespace framewire::app
