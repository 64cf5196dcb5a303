#pragma once

#include <functional>
#include <string>

#include "app/commands/commands.hpp"

// What --wait does.
namespace framewire::app {

// Tells whether to try again after an error: only under --wait, and only for a cause that may pass. Each new
// cause is logged.
std::function<bool(const Error&)> retry_policy(const Context& context);

// Repeats `attempt` for as long as retry_policy() allows. An interrupt ends the program meanwhile.
void wait_until_it_works(const Context& context, const std::function<void()>& attempt);

// If the context waits, returns once that backend has a monitor.
void wait_for_display(const std::string& backend, const Context& context);

}  // namespace framewire::app
