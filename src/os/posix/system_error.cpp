#include "os/system_error.hpp"

namespace framewire {

std::string message_of(const std::error_code& error) { return error.message(); }

}  // namespace framewire
