#pragma once

#include <string>
#include <string_view>
#include <system_error>

#include "framewire/error.hpp"

namespace framewire {

// `number` is errno, or on Windows GetLastError().
inline Error system_error(std::string_view what, int number) {
  return Error(std::string(what) + ": " + std::system_category().message(number));
}

}  // namespace framewire
