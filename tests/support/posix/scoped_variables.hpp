#pragma once

#include <list>

#include "support/posix/process.hpp"

namespace framewire::test {

// Gives this process the environment that a child would get, for its own lifetime.
class ScopedVariables {
 public:
  explicit ScopedVariables(const Variables& variables) {
    for (const auto& [name, value] : variables) each_.emplace_back(name, value);
  }

 private:
  std::list<ScopedVariable> each_;
};

}  // namespace framewire::test
