#pragma once

#include <memory>
#include <span>
#include <vector>

#include "encode/shared_work.hpp"

namespace framewire {

// One encoder's scratch memory for each thread, made when first needed.
template <typename Scratch>
class Lanes {
 public:
  explicit Lanes(SharedWork& shared) : shared_(shared), lanes_(shared.lanes()) {}

  // Appends what `write_piece(index, scratch, bytes)` writes for each piece, in any order.
  template <typename WritePiece>
  void write(std::span<const Piece> pieces, ByteWriter& out, WritePiece write_piece) {
    const auto write_one = [&](std::size_t index, std::size_t lane_index) {
      std::unique_ptr<Lane>& lane = lanes_[lane_index];
      if (!lane) lane = std::make_unique<Lane>();
      // The caller's lane writes straight into the update.
      write_piece(index, lane->scratch, lane_index == 0 ? out : lane->bytes);
    };
    shared_.for_each(pieces, std::cref(write_one));
    for (const auto& lane : lanes_) {
      if (!lane) continue;
      out.bytes(lane->bytes.span());
      lane->bytes.clear();
    }
  }

 private:
  struct Lane {
    Scratch scratch;
    ByteWriter bytes;
  };

  SharedWork& shared_;
  std::vector<std::unique_ptr<Lane>> lanes_;
};

}  // namespace framewire
