#pragma once

#include <memory>

#include "capture/backend.hpp"
#include "platform/linux/portal/share.hpp"
#include "platform/linux/portal/stream_areas.hpp"

namespace framewire::portal {

// It leaves the share inactive when it goes. `areas` is null without control.
std::unique_ptr<Source> make_source(std::shared_ptr<Share> share, std::shared_ptr<StreamAreas> areas,
                                    const SourceRequest& request);

}  // namespace framewire::portal
