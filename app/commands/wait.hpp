#pragma once

#include <functional>
#include <string>

#include "app/commands/commands.hpp"

// --wait
namespace framewire::app {

// If the context waits, repeats `attempt` while it fails for want of something that may still come. An
// interrupt ends the program meanwhile.
void wait_until_it_works(const Context& context, const std::function<void()>& attempt);

// If the context waits, returns once that backend has a monitor.
void wait_for_display(const std::string& backend, const Context& context);

}  // namespace framewire::app
