#pragma once

#include "net/connection.hpp"

namespace framewire::net {

// Writes to each connection what is read from the other, at the pace of the slower one. Returns once one
// connection has ended and the other has been given all the bytes that came before. Closing both connections
// makes the call return at once.
void splice(Connection& first, Connection& second);

}  // namespace framewire::net
