#pragma once

#include <memory>

#include "capture/backend.hpp"
#include "platform/linux/x11/target.hpp"

namespace framewire::x11 {

std::unique_ptr<Source> make_source(std::unique_ptr<Display> display, std::unique_ptr<Target> target,
                                    const SourceRequest& request);

}  // namespace framewire::x11
