#include "platform/linux/x11/grab_holders.hpp"

#include <xcb/xinput.h>

#include <algorithm>
#include <cstring>
#include <utility>

namespace framewire::x11 {
namespace {

struct RequestHeader {
  std::uint8_t opcode;
  std::uint8_t minor_opcode;
  std::uint16_t length_words;
};

// The fields that the bytes do not reach are zero.
template <typename Message>
Message message_from(std::span<const std::uint8_t> bytes) {
  Message message{};
  if (!bytes.empty()) std::memcpy(&message, bytes.data(), std::min(bytes.size(), sizeof message));
  return message;
}

// XTEST feeds the first pair of master devices, whose ids are fixed.
std::optional<Device> master_device(xcb_input_device_id_t id) {
  if (id == 2) return Device::kPointer;
  if (id == 3) return Device::kKeyboard;
  return std::nullopt;
}

}  // namespace

void GrabHolders::read_requests(std::uint32_t client, std::span<const std::uint8_t> bytes) {
  while (!bytes.empty()) {
    const std::size_t length_bytes = std::size_t{4} * message_from<RequestHeader>(bytes).length_words;
    if (length_bytes == 0 || length_bytes > bytes.size()) return forget();
    read_request(client, bytes.first(length_bytes));
    bytes = bytes.subspan(length_bytes);
  }
}

void GrabHolders::read_request(std::uint32_t client, std::span<const std::uint8_t> request) {
  attempt_.reset();
  const auto header = message_from<RequestHeader>(request);
  const bool is_xinput = header.opcode == xinput_opcode_;
  if (header.opcode == XCB_GRAB_POINTER) {
    attempt_ = {Device::kPointer, {client, message_from<xcb_grab_pointer_request_t>(request).grab_window}};
  } else if (header.opcode == XCB_GRAB_KEYBOARD) {
    attempt_ = {Device::kKeyboard, {client, message_from<xcb_grab_keyboard_request_t>(request).grab_window}};
  } else if (header.opcode == XCB_UNGRAB_POINTER) {
    release(Device::kPointer, client);
  } else if (header.opcode == XCB_UNGRAB_KEYBOARD) {
    release(Device::kKeyboard, client);
  } else if (is_xinput && header.minor_opcode == XCB_INPUT_XI_GRAB_DEVICE) {
    const auto grab = message_from<xcb_input_xi_grab_device_request_t>(request);
    if (const auto device = master_device(grab.deviceid)) attempt_ = {*device, {client, grab.window}, true};
  } else if (is_xinput && header.minor_opcode == XCB_INPUT_XI_UNGRAB_DEVICE) {
    const auto ungrab = message_from<xcb_input_xi_ungrab_device_request_t>(request);
    if (const auto device = master_device(ungrab.deviceid)) release(*device, client);
  }
}

void GrabHolders::read_reply(std::uint32_t client, std::span<const std::uint8_t> bytes) {
  const std::optional<Attempt> attempt = std::exchange(attempt_, std::nullopt);
  if (!attempt || attempt->grabber.client != client) return;
  if (bytes.size() < sizeof(xcb_input_xi_grab_device_reply_t)) return forget();
  const std::uint8_t status = attempt->through_xinput
                                  ? message_from<xcb_input_xi_grab_device_reply_t>(bytes).status
                                  : message_from<xcb_grab_pointer_reply_t>(bytes).status;
  if (status == XCB_GRAB_STATUS_SUCCESS)
    holders_.at(static_cast<std::size_t>(attempt->device)) = attempt->grabber;
}

void GrabHolders::release(Device device, std::uint32_t client) {
  std::optional<Grabber>& holder = holders_.at(static_cast<std::size_t>(device));
  if (holder && holder->client == client) holder.reset();
}

}  // namespace framewire::x11
