#pragma once

#include <memory>

#include "capture/backend.hpp"
#include "capture/portal/share.hpp"

namespace framewire::portal {

// It leaves the share inactive when it goes.
std::unique_ptr<Source> make_source(std::shared_ptr<Share> share, const SourceRequest& request);

}  // namespace framewire::portal
