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
      Lane& lane = lane_at(lane_index);
      // The caller's lane writes straight into the update.
      write_piece(index, lane.scratch, lane_index == 0 ? out : lane.bytes);
    };
    shared_.for_each(pieces, std::cref(write_one));
    for (const auto& lane : lanes_) {
      if (!lane) continue;
      out.bytes(lane->bytes.span());
      lane->bytes.clear();
    }
  }

  // As write(), but in the order of the pieces, which takes one more copy.
  template <typename WritePiece>
  void write_in_order(std::span<const Piece> pieces, ByteWriter& out, WritePiece write_piece) {
    places_.resize(pieces.size());
    const auto write_one = [&](std::size_t index, std::size_t lane_index) {
      Lane& lane = lane_at(lane_index);
      const std::size_t offset = lane.bytes.size();
      write_piece(index, lane.scratch, lane.bytes);
      places_[index] = {&lane.bytes, offset, lane.bytes.size() - offset};
    };
    shared_.for_each(pieces, std::cref(write_one));
    for (const Place& place : places_) out.bytes(place.bytes->span().subspan(place.offset, place.size));
    for (const Place& place : places_) place.bytes->clear();
  }

 private:
  struct Lane {
    Scratch scratch;
    ByteWriter bytes;
  };

  struct Place {
    ByteWriter* bytes = nullptr;
    std::size_t offset = 0;
    std::size_t size = 0;
  };

  Lane& lane_at(std::size_t index) {
    if (!lanes_[index]) lanes_[index] = std::make_unique<Lane>();
    return *lanes_[index];
  }

  SharedWork& shared_;
  std::vector<std::unique_ptr<Lane>> lanes_;
  std::vector<Place> places_;
};

}  // namespace framewire
