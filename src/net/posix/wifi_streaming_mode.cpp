#include "net/wifi_streaming_mode.hpp"

namespace framewire::net {

WifiStreamingMode::Hold WifiStreamingMode::system_hold() { return {}; }

}  // namespace framewire::net
