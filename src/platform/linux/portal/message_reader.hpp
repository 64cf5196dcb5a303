#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

#include "framewire/geometry.hpp"
#include "os/posix/descriptor.hpp"
#include "platform/linux/common/bus.hpp"

namespace framewire::portal {

// Reads a message's values in their order. Throws SourceFailure if one is not of the type that is asked for.
class MessageReader {
 public:
  // Reads the value of this key and type and returns true, or returns false to have it skipped.
  using ReadEntry = std::function<bool(std::string_view key, std::string_view type)>;

  MessageReader(const SdBus& api, sd_bus_message* message) : api_(api), message_(message) {}

  // A string or an object's path.
  std::string text();
  std::uint32_t number();
  bool flag();
  Point pair();
  Descriptor descriptor();

  // The methods below call `read` inside the next container.
  void structure(const std::function<void()>& read);
  void each_element(const std::function<void()>& read);
  void each_entry(const ReadEntry& read);

 private:
  // Enters the next container, and returns the types of its contents.
  const char* enter();
  void leave();
  bool at_end();

  const SdBus& api_;
  sd_bus_message* message_;
};

}  // namespace framewire::portal
