#include "receiver/client.hpp"

#include <fmt/format.h>

#include "rfb/client_messages.hpp"

namespace framewire {
namespace {

using rfb::Encoding;
using Type = rfb::ServerMessageType;

constexpr std::uint32_t kMaxNameBytes = 4096;
constexpr std::size_t kMaxDirtyRects = 1024;

void require_inside(Rect rect, Size screen) {
  if (!contains(rect_of(screen), rect)) throw ProtocolError("a rectangle lies outside the picture");
}

}  // namespace

void Client::run() {
  greet();
  while (true) {
    if (!out_.empty()) connection_.write(out_.span());
    out_.clear();
    read_message();
  }
}

void Client::greet() {
  ByteReader init = input_.read(24);
  screen_.resize({init.u16(), init.u16()});
  init.bytes(16);
  const std::uint32_t name_bytes = init.u32();
  if (name_bytes > kMaxNameBytes) throw ProtocolError("its name is too long");
  input_.drop(name_bytes);

  rfb::write(rfb::SetPixelFormat{}, out_);
  rfb::write(rfb::SetEncodings{{Encoding::kFramewire, Encoding::kCopyRect, Encoding::kRaw,
                                Encoding::kDesktopSize, Encoding::kFence, Encoding::kContinuousUpdates}},
             out_);
  rfb::write(rfb::UpdateRequest{false, rect_of(screen_.size())}, out_);
}

void Client::read_message() {
  const std::uint8_t type = input_.read(1).u8();
  switch (static_cast<Type>(type)) {
    case Type::kUpdate:
      read_update();
      if (!pushed_) rfb::write(rfb::UpdateRequest{true, rect_of(screen_.size())}, out_);
      return;
    case Type::kEndOfContinuousUpdates:
      if (!std::exchange(pushed_, true)) ask_for_pushes();
      return;
    case Type::kFence: {
      ByteReader header(input_.take(8).subspan(3));
      const std::uint32_t flags = header.u32();
      const std::size_t payload_bytes = header.u8();
      if (payload_bytes > rfb::kMaxFencePayloadBytes) throw ProtocolError("its fence is too long");
      const rfb::Fence fence{flags, std::string(input_.read(payload_bytes).text(payload_bytes))};
      if ((flags & rfb::kFenceRequest) != 0) rfb::write(fence.reply(), out_);
      return;
    }
    case Type::kCutText: {
      const std::uint32_t length = ByteReader(input_.take(7).subspan(3)).u32();
      if (length > rfb::kMaxCutTextBytes) throw ProtocolError("its clipboard text is too long");
      return input_.drop(length);
    }
    case Type::kSetColourMap:
      return input_.drop(std::size_t{6} * ByteReader(input_.take(5).subspan(3)).u16());
    case Type::kBell:
      return;
  }
  throw ProtocolError(fmt::format("it sent the unknown message type {}", type));
}

void Client::read_update() {
  const TimePoint began = Clock::now();
  MutableImageView picture;
  Region dirty;
  const auto finish = [&] {
    if (std::exchange(picture, {}).data != nullptr) publish({.dirty = std::exchange(dirty, {})}, began);
  };

  for (int left = ByteReader(input_.take(3).subspan(1)).u16(); left > 0; --left) {
    ByteReader header = input_.read(12);
    const Rect rect = read_rect(header);
    const auto encoding = static_cast<Encoding>(header.u32());
    if (encoding == Encoding::kFramewire) {
      finish();
      read_framewire(rect.size());
    } else if (encoding == Encoding::kDesktopSize) {
      finish();
      resize(rect.size());
    } else if (encoding == Encoding::kRaw || encoding == Encoding::kCopyRect) {
      require_inside(rect, screen_.size());
      if (picture.data == nullptr) picture = screen_.begin({});
      encoding == Encoding::kRaw ? read_raw(rect, picture) : read_copy(rect, picture);
      dirty = (dirty | rect).simplified(kMaxDirtyRects);
    } else {
      throw ProtocolError(
          fmt::format("it used the encoding {}, which was not offered", static_cast<int>(encoding)));
    }
  }
  finish();
}

void Client::read_framewire(Size size) {
  ByteReader header = input_.read(5);
  if (header.u8() != codec::kVersion)
    throw ProtocolError("it used a version of the encoding that was not offered");
  const std::size_t length = header.u32();
  resize(size);
  if (length > codec::max_update_bytes(size)) throw ProtocolError("an update is too long");

  const ByteSpan commands = input_.take(length);
  const TimePoint began = Clock::now();
  const codec::Update update = codec::parse_update(commands, size);
  if (!update.changes.empty() || !update.stores.empty()) {
    const MutableImageView next = screen_.begin(update.changes.all());
    decoder_.apply(update, screen_.previous(), next);
    publish(update.changes, began);
  }
  if (update.paused_reason) {
    paused_reason_ = *update.paused_reason;
    report_status();
  }
}

void Client::resize(Size size) {
  if (size == screen_.size()) return;
  screen_.resize(size);
  if (pushed_) ask_for_pushes();
}

void Client::ask_for_pushes() {
  rfb::write(rfb::EnableContinuousUpdates{true, rect_of(screen_.size())}, out_);
}

void Client::read_raw(Rect rect, MutableImageView picture) {
  for (int y = rect.y; y < rect.bottom(); ++y) {
    const ByteSpan row = input_.take(rect.width * sizeof(Pixel));
    std::memcpy(picture.at({rect.x, y}), row.data(), row.size());
  }
}

void Client::read_copy(Rect rect, MutableImageView picture) {
  ByteReader source = input_.read(4);
  const Point from{source.u16(), source.u16()};
  require_inside(rect_at(from, rect.size()), picture.size);
  move_pixels(picture, from, rect);
}

void Client::publish(const Changes& changes, TimePoint decoding_began) {
  hub_.add_stats({.received_bytes = input_.count_received(), .grab_time = Clock::now() - decoding_began});
  screen_.finish(changes);
  if (!std::exchange(has_picture_, true)) report_status();
}

void Client::report_status() {
  using State = Status::State;
  if (paused_reason_.empty() && !has_picture_) return;
  hub_.set_status({paused_reason_.empty() ? State::kRunning : State::kPaused, "rfb", paused_reason_});
}

}  // namespace framewire
