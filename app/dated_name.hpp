#pragma once

#include <chrono>
#include <string>
#include <string_view>

// File names with strftime's fields in them, such as game-%F-%H%M.mkv.
namespace framewire::app {

// Whether the name has %Y, %F or %H, and each % in it begins a field. Any other name, such as 100%.mkv, is
// taken literally.
bool holds_date(std::string_view name);

// Fills in the local time, makes the folders that the date names, and adds -2, -3 and so on while the file
// exists.
std::string unused_dated_name(std::string_view name, std::chrono::system_clock::time_point time);

}  // namespace framewire::app
