#pragma once

// Both functions make a lack of memory, on any thread, end the program with one line and exit code 1.
namespace framewire::app {

// Handles an exception that leaves a thread or a destructor. Any exception but a lack of memory is a bug, and
// still aborts.
void explain_uncaught_exceptions();

// Exits inside operator new, before any code can catch std::bad_alloc and try again for ever.
void exit_when_new_fails();

}  // namespace framewire::app
