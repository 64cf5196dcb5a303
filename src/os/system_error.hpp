#pragma once

#include <string>
#include <string_view>
#include <system_error>

#include "framewire/error.hpp"

namespace framewire {

// The system's message for an error, in UTF-8. Each platform folder defines this function.
std::string message_of(const std::error_code& error);

// `number` is errno, or on Windows GetLastError().
inline Error system_error(std::string_view what, int number) {
  return Error(std::string(what) + ": " + message_of({number, std::system_category()}));
}

}  // namespace framewire
