#include "app/out_of_memory.hpp"

#include <cstdio>
#include <cstdlib>
#include <exception>
#include <new>

#include "base/explanation.hpp"

namespace framewire::app {
namespace {

// This bypasses the Console, which would need memory.
void say_without_memory(const char* why) { std::fprintf(stderr, "framewire: %s\n", why); }

[[noreturn]] void on_failed_new() {
  say_without_memory(kOutOfMemory);
  std::_Exit(EXIT_FAILURE);
}

[[noreturn]] void on_terminate() {
  const std::exception_ptr thrown = std::current_exception();
  if (!thrown) std::abort();
  try {
    std::rethrow_exception(thrown);
  } catch (const std::exception& error) {
    say_without_memory(explanation_of(error));
    if (is_out_of_memory(error)) std::_Exit(EXIT_FAILURE);
  } catch (...) {
    say_without_memory("an unknown exception was not caught");
  }
  std::abort();
}

}  // namespace

void explain_uncaught_exceptions() { std::set_terminate(on_terminate); }

void exit_when_new_fails() { std::set_new_handler(on_failed_new); }

}  // namespace framewire::app
