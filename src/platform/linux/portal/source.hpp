#pragma once

#include <memory>

#include "capture/backend.hpp"
#include "platform/linux/portal/share.hpp"
#include "platform/linux/portal/stream_areas.hpp"

namespace framewire::portal {

// The source leaves the share inactive when it is destroyed. `areas` is null without control.
std::unique_ptr<Source> make_source(std::shared_ptr<Share> share, std::shared_ptr<StreamAreas> areas,
                                    const SourceRequest& request);

}  // namespace framewire::portal
