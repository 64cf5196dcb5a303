#include "platform/windows/d3d/compute/tile_passes.hpp"

#include <mutex>

namespace framewire::win32 {
namespace {

constexpr UINT kStorageFlags = D3D11_BIND_SHADER_RESOURCE | D3D11_BIND_UNORDERED_ACCESS;

}  // namespace

TilePasses::TilePasses(const Gpu& gpu, const ComputeShaders& shaders, Size size)
    : gpu_(gpu),
      shaders_(shaders),
      grid_{size},
      kept_(make_kept_picture()),
      results_(make_storage(grid_.coded_start() + grid_.count() * kMaxTileBytes)),
      constant_buffer_(
          gpu.make_buffer({sizeof(PassConstants), D3D11_USAGE_DEFAULT, D3D11_BIND_CONSTANT_BUFFER})),
      constants_{.picture_size = {size.width, size.height},
                 .tile_columns = grid_.columns(),
                 .coded_start = UINT(grid_.coded_start())} {}

// The texture holds 32-bit words, the only format that every GPU can both read and write in one pass.
TilePasses::Storage<ID3D11Texture2D> TilePasses::make_kept_picture() const {
  Storage<ID3D11Texture2D> kept{gpu_.make_texture({grid_.picture, DXGI_FORMAT_R32_UINT}, kStorageFlags)};
  gpu_.check("CreateShaderResourceView",
             gpu_.device()->CreateShaderResourceView(kept.resource.Get(), nullptr, &kept.as_source));
  gpu_.check("CreateUnorderedAccessView",
             gpu_.device()->CreateUnorderedAccessView(kept.resource.Get(), nullptr, &kept.as_target));
  return kept;
}

TilePasses::Storage<ID3D11Buffer> TilePasses::make_storage(std::size_t bytes) const {
  Storage<ID3D11Buffer> storage{gpu_.make_buffer({.ByteWidth = UINT(bytes),
                                                  .BindFlags = kStorageFlags,
                                                  .MiscFlags = D3D11_RESOURCE_MISC_BUFFER_ALLOW_RAW_VIEWS})};
  const auto words = UINT(bytes / 4);
  const D3D11_SHADER_RESOURCE_VIEW_DESC source{.Format = DXGI_FORMAT_R32_TYPELESS,
                                               .ViewDimension = D3D11_SRV_DIMENSION_BUFFEREX,
                                               .BufferEx = {0, words, D3D11_BUFFEREX_SRV_FLAG_RAW}};
  const D3D11_UNORDERED_ACCESS_VIEW_DESC target{.Format = DXGI_FORMAT_R32_TYPELESS,
                                                .ViewDimension = D3D11_UAV_DIMENSION_BUFFER,
                                                .Buffer = {0, words, D3D11_BUFFER_UAV_FLAG_RAW}};
  gpu_.check("CreateShaderResourceView",
             gpu_.device()->CreateShaderResourceView(storage.resource.Get(), &source, &storage.as_source));
  gpu_.check("CreateUnorderedAccessView",
             gpu_.device()->CreateUnorderedAccessView(storage.resource.Get(), &target, &storage.as_target));
  return storage;
}

void TilePasses::run(const RenderTexture& picture, Rect tiles, const AnalysisRequest& request,
                     Readout& readout) {
  Readout::Contents contents{.grid = grid_, .tiles = tiles, .yuv = request.yuv};
  if (const std::size_t requested =
          request.motion_step != 0 ? set_requested_tiles(request.motion_area, tiles) : 0) {
    set_step(request.motion_step);
    contents.motion_step = request.motion_step;
    contents.coded_bytes = std::min(requested * kMaxTileBytes, expected_coded_bytes_.value_or(SIZE_MAX));
    if (!slots_.resource) slots_ = make_storage(grid_.count() * kSlotBytes);
  }
  if (request.yuv && !yuv_rows_.resource) yuv_rows_ = make_storage(grid_.yuv_bytes(grid_.rows()));

  const std::scoped_lock lock(gpu_);
  send_constants(tiles);
  bind({picture.as_source.Get()}, {kept_.as_target.Get(), results_.as_target.Get()});
  dispatch(shaders_.compare, tiles.size());
  if (contents.motion_step != 0) {
    bind({kept_.as_source.Get(), results_.as_source.Get()}, {slots_.as_target.Get()});
    dispatch(shaders_.encode, tiles.size());
    bind({slots_.as_source.Get()}, {results_.as_target.Get()});
    dispatch(shaders_.pack, {cells_touched(tiles, CodedTiles::kRunTiles).width, tiles.height});
  }
  if (request.yuv) {
    bind({kept_.as_source.Get()}, {yuv_rows_.as_target.Get()});
    dispatch(shaders_.yuv, tiles.size());
  }
  bind({}, {});
  readout.start_copy(contents, results_.resource.Get(), yuv_rows_.resource.Get());
}

// The expectation leaves room for half as much again. It falls slowly, since a video may share the screen
// with smaller changes that come between its frames.
void TilePasses::expect_coded_length(std::size_t bytes) {
  const std::size_t before = expected_coded_bytes_.value_or(0);
  const std::size_t room = std::max(bytes + bytes / 2 + 4 * kMaxTileBytes, before - before / 64);
  expected_coded_bytes_ = room / 4 * 4;
}

void TilePasses::set_step(int step) {
  if (step == step_) return;
  step_ = step;
  constants_.quantisers = {};
  const auto fill = [](std::uint32_t* words, const codec::Quantiser& quantiser) {
    for (std::uint32_t frequency = 0; frequency < 64; ++frequency) {
      words[frequency] |= quantiser.reciprocal[frequency] | quantiser.rounding[frequency] << 16;
      words[codec::kZigzagRank[frequency]] |= frequency << 24;
    }
  };
  fill(constants_.quantisers.data(), codec::Quantiser(step));
  fill(constants_.quantisers.data() + 64, codec::Quantiser(codec::chroma_step(step)));
}

// Requests the tiles that `area` covers wholly, and returns their number.
std::size_t TilePasses::set_requested_tiles(const Region& area, Rect tiles) {
  constants_.requested_tiles = {};
  const Region worked_on = grid_.pixels_of(tiles);
  std::size_t count = 0;
  for (const Rect rect : worked_on - Region::snapped(worked_on - area, kTileSide)) {
    for_each_tile(rect, grid_.picture, [&](Rect tile) {
      const std::size_t index = grid_.index_of(tile);
      constants_.requested_tiles[index / 32] |= 1U << index % 32;
      ++count;
    });
  }
  return count;
}

void TilePasses::send_constants(Rect tiles) {
  constants_.first_tile = {tiles.x, tiles.y};
  constants_.end_tile = {tiles.right(), tiles.bottom()};
  if (constants_ != sent_constants_)
    gpu_.context().UpdateSubresource(constant_buffer_.Get(), 0, nullptr, &constants_, 0, 0);
  sent_constants_ = constants_;
  gpu_.context().CSSetConstantBuffers(0, 1, constant_buffer_.GetAddressOf());
}

// Direct3D lets no resource be a source and a target at once, so the old sources are unbound first.
void TilePasses::bind(const Sources& sources, const Targets& targets) const {
  ID3D11DeviceContext& context = gpu_.context();
  context.CSSetShaderResources(0, UINT(sources.size()), Sources{}.data());
  context.CSSetUnorderedAccessViews(0, UINT(targets.size()), targets.data(), nullptr);
  context.CSSetShaderResources(0, UINT(sources.size()), sources.data());
}

void TilePasses::dispatch(const ComPtr<ID3D11ComputeShader>& shader, Size groups) const {
  gpu_.context().CSSetShader(shader.Get(), nullptr, 0);
  gpu_.context().Dispatch(UINT(groups.width), UINT(groups.height), 1);
}

}  // namespace framewire::win32
