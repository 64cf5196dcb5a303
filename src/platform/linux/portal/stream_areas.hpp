#pragma once

#include <mutex>
#include <span>
#include <vector>

#include "framewire/geometry.hpp"

namespace framewire::portal {

// Where each stream lies in the picture, in the grant's order. The source sets the areas, and the injector
// reads them on another thread.
class StreamAreas {
 public:
  void set(std::span<const Rect> areas) {
    const std::scoped_lock lock(mutex_);
    areas_.assign(areas.begin(), areas.end());
  }
  // Empty until there has been a picture.
  std::vector<Rect> get() const {
    const std::scoped_lock lock(mutex_);
    return areas_;
  }

 private:
  mutable std::mutex mutex_;
  std::vector<Rect> areas_;
};

}  // namespace framewire::portal
