#pragma once

#include <memory>
#include <optional>

#include "capture/backend.hpp"
#include "platform/linux/common/heartbeat.hpp"
#include "platform/linux/portal/dma_buf_reader.hpp"

namespace framewire {

// How long the desktop may take to answer before it counts as silent.
struct PortalTimeouts {
  Duration service = Heartbeat::kTimeout;  // the compositor or PipeWire
  std::optional<Duration> portal{};        // by default as for any call on D-Bus
};

// Captures the monitor or window that the user picks in the desktop's dialog, through PipeWire.
std::unique_ptr<Backend> make_portal_backend(portal::FindEglFunction find_egl = portal::find_egl_function,
                                             PortalTimeouts timeouts = {});

}  // namespace framewire
