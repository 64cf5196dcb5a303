#pragma once

#include <functional>

#include "platform/linux/common/desktop.hpp"

namespace framewire {

// Whether this user runs one of the screen lockers that live only for as long as they lock.
// `is_on_our_display` judges a locker by the environment that it was started with.
bool is_locker_running(const std::function<bool(const Environment&)>& is_on_our_display);

}  // namespace framewire
