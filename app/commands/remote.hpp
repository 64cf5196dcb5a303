#pragma once

#include <memory>

#include "app/commands/stats.hpp"

// Connecting to a server, for `view` and for --from.
namespace framewire::app {

// Asks on the terminal for what the options leave open.
std::unique_ptr<Receiver> connect_to_server(const RemoteOptions& remote, const Context& context);
Meter receiver_meter(const Receiver& receiver);

}  // namespace framewire::app
