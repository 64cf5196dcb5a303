#pragma once

#include <array>
#include <cstdint>

#include "image/geometry.hpp"
#include "motion/motion_format.hpp"

// The memory that the CPU shares with the compute passes. shaders/tiles.hlsli explains it.
namespace framewire::win32 {

struct PassConstants {
  std::array<std::int32_t, 2> picture_size{};
  std::array<std::int32_t, 2> first_tile{};
  std::array<std::int32_t, 2> end_tile{};
  std::int32_t tile_columns = 0;
  std::uint32_t coded_start = 0;
  std::array<std::uint32_t, 128> quantisers{};
  std::array<std::uint32_t, 1056> requested_tiles{};

  friend bool operator==(const PassConstants&, const PassConstants&) = default;
};

static_assert(32 * PassConstants{}.requested_tiles.size() > kMaxPixels / kTilePx + 2 * kMaxSide / kTileSide);

struct TileRecord {
  std::uint8_t left, top, right, bottom;
  std::uint32_t offset;
  std::uint16_t length;
  std::uint16_t continues;
};

inline constexpr std::size_t kCodedLengthBytes = 4;
inline constexpr std::size_t kMaxTileBytes = (3 * codec::kMaxStripBytes + 3) / 4 * 4;
inline constexpr std::size_t kSlotBytes = 4 + kMaxTileBytes;

// The sizes that follow from a picture's.
struct TileGrid {
  Size picture;

  int columns() const { return ceil_div(picture.width, kTileSide); }
  int rows() const { return ceil_div(picture.height, kTileSide); }
  std::size_t count() const { return static_cast<std::size_t>(columns()) * rows(); }
  std::size_t index_of(Rect tile) const {
    return static_cast<std::size_t>(tile.y / kTileSide) * columns() + tile.x / kTileSide;
  }
  // The pixels of these columns and rows of tiles.
  Rect pixels_of(Rect tiles) const {
    return intersection(
        {tiles.x * kTileSide, tiles.y * kTileSide, tiles.width * kTileSide, tiles.height * kTileSide},
        rect_of(picture));
  }

  std::size_t coded_start() const { return kCodedLengthBytes + count() * sizeof(TileRecord); }
  std::size_t yuv_stride_bytes() const { return static_cast<std::size_t>(columns()) * kTileSide; }
  std::size_t yuv_bytes(int tile_rows) const { return yuv_stride_bytes() * tile_rows * kTileSide * 3 / 2; }
};

}  // namespace framewire::win32
