#pragma once

#include <memory>

#include "capture/backend.hpp"
#include "platform/linux/portal/dma_buf_reader.hpp"

namespace framewire {

// Captures the monitor or window that the user picks in the desktop's dialog, through PipeWire.
std::unique_ptr<Backend> make_portal_backend(portal::FindEglFunction find_egl = portal::find_egl_function);

}  // namespace framewire
