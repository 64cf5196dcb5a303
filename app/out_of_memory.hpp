#pragma once

// Both end the program with one line and exit code 1, on whichever thread runs out of memory.
namespace framewire::app {

// For an exception that leaves a thread or a destructor. Any but a lack of memory is a bug, and still aborts.
void explain_uncaught_exceptions();

// Before anything can catch std::bad_alloc and try again for ever.
void exit_when_new_fails();

}  // namespace framewire::app
