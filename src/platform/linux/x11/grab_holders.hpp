#pragma once

#include <array>
#include <optional>
#include <span>

#include "platform/linux/x11/grab_probes.hpp"

namespace framewire::x11 {

struct Grabber {
  std::uint32_t client = XCB_NONE;  // the base of its resource ids
  xcb_window_t window = XCB_NONE;
};

// Works out who last grabbed each device, from every client's grab requests and their replies. That is not
// the whole truth: a grab also ends when its window goes, and a press begins a grab, both without a request.
class GrabHolders {
 public:
  explicit GrabHolders(std::uint8_t xinput_opcode) : xinput_opcode_(xinput_opcode) {}

  // The bytes are as on the wire, in our own byte order.
  void read_requests(std::uint32_t client, std::span<const std::uint8_t> bytes);
  void read_reply(std::uint32_t client, std::span<const std::uint8_t> bytes);

  std::optional<Grabber> of(Device device) const { return holders_.at(static_cast<std::size_t>(device)); }
  void forget() { *this = GrabHolders(xinput_opcode_); }

 private:
  struct Attempt {
    Device device = Device::kPointer;
    Grabber grabber;
    bool through_xinput = false;
  };

  void read_request(std::uint32_t client, std::span<const std::uint8_t> request);
  void release(Device device, std::uint32_t client);

  std::uint8_t xinput_opcode_;
  std::optional<Attempt> attempt_;  // the request just before, which awaits its reply
  std::array<std::optional<Grabber>, 2> holders_;
};

}  // namespace framewire::x11
