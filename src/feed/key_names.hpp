#pragma once

#include <string_view>
#include <vector>

#include "framewire/control.hpp"

// Turns what a program writes into keys. Both functions throw UsageError.
namespace framewire {

// One key for each character of UTF-8 text. A line break of any system is one Enter.
std::vector<Key> keys_for_text(std::string_view text);

// The keys of a combination such as "ctrl+shift+t", in the order of their pressing.
std::vector<Key> keys_for_combination(std::string_view combination);

}  // namespace framewire
