#include "codec/compression.hpp"

#include "base/small_list.hpp"

namespace framewire::codec {
namespace {

// From this step on, the bands that coarser means leave in a sky are slight beside the other errors.
constexpr int kLeastStepWithCoarseMeans = 32;
constexpr std::size_t kStreams = 1 + kSymbolStreams;

// Copies commands from `in` to `out`. After the header of a Motion command, `convert_motion(rect)` goes on
// instead.
template <typename ConvertMotion>
void copy_commands(ByteReader& in, ByteWriter& out, ConvertMotion convert_motion) {
  while (in.remaining() > 0) {
    const auto command = static_cast<Command>(in.u8());
    const Rect rect = read_rect(in);
    write_command(out, command, rect);
    if (command == Command::kMotion) {
      convert_motion(rect);
    } else if (command == Command::kCopy) {
      out.u32(in.u32());
    } else if (command == Command::kFill) {
      out.u24(in.u24());
    } else if (command == Command::kCached || command == Command::kStore) {
      out.u16(in.u16());
    } else {
      const ByteSpan body = in.bytes(in.u24());
      out.u24(body.size()).bytes(body);
    }
  }
}

}  // namespace

void Compressor::compress(ByteWriter& out, std::size_t start, Size picture) {
  commands_.clear();
  for (ByteWriter& stream : symbols_) stream.clear();
  ByteReader in(out.span().subspan(start));
  std::size_t most_bytes = in.remaining();
  copy_commands(in, commands_, [&](Rect /*rect*/) {
    ByteReader body(in.bytes(in.u24()));
    const int luma_step = body.u8();
    const int mean_step = luma_step >= kLeastStepWithCoarseMeans ? 2 : 1;
    commands_.u8(luma_step).u8(body.u8()).u8(mean_step);
    most_bytes += strips_to_symbols(body.bytes(body.remaining()), mean_step, symbols_);
  });

  compressed_.clear();
  compressed_.u8(static_cast<std::uint8_t>(Command::kCompressed));
  std::size_t plain_bytes = 0;
  for (std::size_t index = 0; index < kStreams; ++index) {
    const ByteSpan stream = index == 0 ? commands_.span() : symbols_.at(index - 1).span();
    plain_bytes += stream.size();
    const std::size_t block = compressed_.u32(stream.size()).u32(0).size();
    blocks_.write(stream, compressed_);
    compressed_.patch(block - 4, compressed_.size() - block, 4);
  }
  // Noise in thin pieces could exceed what a viewer unpacks.
  if (compressed_.size() >= out.size() - start ||
      std::max(most_bytes, plain_bytes) > max_update_bytes(picture))
    return;
  out.truncate(start);
  out.bytes(compressed_.span());
}

ByteSpan Decompressor::commands_of(ByteSpan update, Size picture) {
  ByteReader in(update);
  if (update.empty() || static_cast<Command>(in.u8()) != Command::kCompressed) return update;
  const auto require_room = [&](std::uint64_t bytes) {
    if (bytes > max_update_bytes(picture)) throw ProtocolError("an update is too long");
  };
  streams_.clear();
  std::array<std::size_t, kStreams> lengths{};
  for (std::size_t& length : lengths) {
    length = in.u32();
    require_room(std::uint64_t{length} + streams_.size());
    streams_.bytes(blocks_.read(in.bytes(in.u32()), length));
  }
  ByteReader all(streams_.span());
  SmallList<ByteReader, kStreams> streams;
  for (const std::size_t length : lengths) streams.emplace_back(all.bytes(length));

  commands_.clear();
  ByteReader& others = streams.front();
  copy_commands(others, commands_, [&](Rect rect) {
    if (rect.width > kMaxPiece.width) throw ProtocolError("a piece is too large");
    const std::size_t body = commands_.u24(0).size();
    commands_.u16(others.u16());
    const int mean_step = others.u8();
    symbols_to_strips(SymbolReaders(streams.data() + 1, kSymbolStreams), rect.width, mean_step, commands_);
    commands_.patch(body - 3, commands_.size() - body, 3);
    require_room(commands_.size());
  });
  return commands_.span();
}

}  // namespace framewire::codec
