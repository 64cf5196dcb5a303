#pragma once

#include <cstdlib>

namespace framewire::test {

// A test with many slow cases runs a few that cover each kind, and all of them if FRAMEWIRE_TEST_WIDE is set.
// Ask inside the test: CTest lists a program's tests only once for each build.
inline bool runs_wide() { return std::getenv("FRAMEWIRE_TEST_WIDE") != nullptr; }

}  // namespace framewire::test
