#include "platform/windows/d3d/compute/readout.hpp"

#include <cstring>

namespace framewire::win32 {

Readout::~Readout() {
  if (mapped_) gpu_.retire(staging_);
}

void Readout::start_copy(const Contents& contents, ID3D11Buffer* results, ID3D11Buffer* yuv_rows) {
  contents_ = contents;
  const std::size_t yuv_bytes = contents.yuv ? contents.grid.yuv_bytes(contents.tiles.height) : 0;
  if (const std::size_t needed = yuv_start() + yuv_bytes; needed > capacity_bytes_) {
    // The buffer has room for as many coded bytes again, so that it seldom has to grow.
    const D3D11_BUFFER_DESC description{.ByteWidth = UINT(needed + contents.coded_bytes),
                                        .Usage = D3D11_USAGE_STAGING,
                                        .CPUAccessFlags = D3D11_CPU_ACCESS_READ};
    staging_ = gpu_.make_buffer(description);
    capacity_bytes_ = description.ByteWidth;
  }

  const auto copy = [&](ID3D11Buffer* from, std::size_t start, std::size_t bytes, std::size_t to) {
    const D3D11_BOX box{UINT(start), 0, 0, UINT(start + bytes), 1, 1};
    gpu_.context().CopySubresourceRegion(staging_.Get(), 0, UINT(to), 0, 0, from, 0, &box);
  };
  copy(results, 0, yuv_start(), 0);
  if (contents.yuv) copy(yuv_rows, contents.grid.yuv_bytes(contents.tiles.y), yuv_bytes, yuv_start());
  analysis_.changes.clear();
  in_flight_ = true;
}

bool Readout::try_map() {
  D3D11_MAPPED_SUBRESOURCE map{};
  const HRESULT result =
      gpu_.context().Map(staging_.Get(), 0, D3D11_MAP_READ, D3D11_MAP_FLAG_DO_NOT_WAIT, &map);
  if (result == DXGI_ERROR_WAS_STILL_DRAWING) return false;
  in_flight_ = false;
  gpu_.check("Map", result);
  mapped_ = true;
  read_tiles(static_cast<const std::uint8_t*>(map.pData));
  read_yuv(static_cast<const std::uint8_t*>(map.pData));
  return true;
}

void Readout::unmap() {
  if (mapped_) gpu_.context().Unmap(staging_.Get(), 0);
  mapped_ = false;
}

// Every value is checked, so that whatever a driver has written, no result points outside the picture or the
// buffer.
void Readout::read_tiles(const std::uint8_t* results) {
  const TileGrid& grid = contents_.grid;
  std::uint32_t length = 0;
  std::memcpy(&length, results, kCodedLengthBytes);
  coded_length_ = length;
  const ByteSpan coded(results + grid.coded_start(), contents_.coded_bytes);
  analysis_.coded_tiles.reset(grid.picture, contents_.motion_step);

  for_each_tile(grid.pixels_of(contents_.tiles), grid.picture, [&](Rect tile) {
    TileRecord record{};
    std::memcpy(&record, results + kCodedLengthBytes + grid.index_of(tile) * sizeof record, sizeof record);
    if (record.bottom == 0) return;
    const Rect box = rect_between(record.left, record.top, record.right, record.bottom);
    analysis_.changes.add(intersection(translated(box, tile.origin()), tile), tile);
    if (contents_.motion_step == 0 || std::size_t{record.offset} + record.length > coded.size()) return;
    const bool continues = record.continues != 0 && tile.x / kTileSide % CodedTiles::kRunTiles != 0;
    analysis_.coded_tiles.add(tile, {coded.subspan(record.offset, record.length), continues});
  });
}

void Readout::read_yuv(const std::uint8_t* results) {
  const TileGrid& grid = contents_.grid;
  const Rect whole_blocks{0, 0, grid.picture.width & ~1, grid.picture.height & ~1};
  const Rect converted = grid.pixels_of(contents_.tiles);
  analysis_.yuv = {.rows = results + yuv_start(),
                   .stride_bytes = static_cast<std::ptrdiff_t>(grid.yuv_stride_bytes()),
                   .top = converted.y,
                   .valid = contents_.yuv ? intersection(converted, whole_blocks) : Rect{}};
}

}  // namespace framewire::win32
