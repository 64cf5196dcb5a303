#pragma once

#include <memory>
#include <string>

#include "capture/platform.hpp"

// What the name of a backend, or "auto", means on a platform. An unknown name gets a UsageError.
namespace framewire {

// The backends that options.backend allows, best first.
Backends choose_backends(const Platform& platform, const CaptureOptions& options);

struct BackendChoice {
  Backends candidates;  // as from choose_backends()
  // A prompt backend that suits this desktop, whatever options.backend says; null if there is none. The
  // stand-in remembers the same target as the candidates, and must not be used once they are gone.
  std::unique_ptr<Backend> stand_in;
};

BackendChoice choose_with_stand_in(const Platform& platform, const CaptureOptions& options);

// As the public list_targets().
Targets find_targets(const Platform& platform, const std::string& backend);

}  // namespace framewire
