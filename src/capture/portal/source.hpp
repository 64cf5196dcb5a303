#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "capture/backend.hpp"
#include "capture/portal/session.hpp"

namespace framewire::portal {

// A share that the user has granted.
struct Share {
  std::unique_ptr<Session> session;
  std::uint32_t node = 0;
  // Idle connections to the compositor and to PipeWire, which hang up when those die.
  std::vector<Descriptor> service_sockets;
  std::function<void()> on_first_picture;
};

std::unique_ptr<Source> make_source(Share share, const SourceRequest& request);

}  // namespace framewire::portal
