#pragma once

#include <string_view>

namespace framewire {

/// "MAJOR.MINOR.PATCH". The build takes its version from this line.
inline constexpr std::string_view kVersion = "0.6.0";

}  // namespace framewire
