// Real Direct3D 11, with the rules checked that it does not check itself, padded rows, and faults on demand.

#include <d3d11_4.h>

#include <cmath>

#include "platform/windows/sim/parts.hpp"

namespace framewire::sim {
namespace {

constexpr Pixel kRubbish = 0x00ff00ff;
constexpr GUID kStateKey{0x6672616d, 0x6577, 0x6972, {0x65, 0, 0, 0, 0, 0, 0, 1}};

struct Texture {
  ~Texture() {
    if (padded.data) breach("a texture was destroyed while it was mapped");
    set_unread(false);
  }
  void set_unread(bool now) { device->unread_copies += now - std::exchange(unread, now); }

  std::shared_ptr<Device> device;
  D3D11_TEXTURE2D_DESC description{};
  std::string forbidden;
  bool unread = false;
  int flushes_at_copy = -1;
  MutableImageView real;    // while it is mapped
  MutableImageView padded;  // what the program gets instead
};

struct Buffer {
  ~Buffer() {
    if (pages) breach("a buffer was destroyed while it was mapped");
  }

  std::shared_ptr<Device> device;
  UINT bytes = 0;
  int flushes_at_copy = -1;
  void* pages = nullptr;  // what the program gets while it is mapped
};

struct Shader {
  int number = 0;
};

bool is_buffer(ID3D11Resource* resource) {
  D3D11_RESOURCE_DIMENSION dimension{};
  resource->GetType(&dimension);
  return dimension == D3D11_RESOURCE_DIMENSION_BUFFER;
}

// The state lives and dies with the real object, and counts in the census.
template <typename Object>
void attach(Object* object, const char* name, std::shared_ptr<void> state) {
  ComPtr<IUnknown> holder;
  Fake::make(name, std::move(state)).face({}).give(holder.GetAddressOf());
  object->SetPrivateDataInterface(kStateKey, holder.Get());
}

template <typename State, typename Object>
State& state_of(Object* object) {
  ComPtr<IUnknown> holder;
  UINT size = sizeof(IUnknown*);
  object->GetPrivateData(kStateKey, &size, holder.GetAddressOf());
  return Fake::state_of<State>(holder.Get());
}

// After its thread has ended, a device belongs to whoever has it.
void check_thread(const Device& device) {
  if (GetThreadId(device.thread.get()) != GetCurrentThreadId() &&
      WaitForSingleObject(device.thread.get(), 0) == WAIT_TIMEOUT) {
    breach("the immediate context was used by a second thread");
  }
}

Size size_of(const Texture& texture) {
  return {int(texture.description.Width), int(texture.description.Height)};
}

void check_copy(Texture& to, Point corner, const Texture& from, const D3D11_BOX& box) {
  const auto lock = machine().lock();
  check_thread(*to.device);
  const Rect rect = rect_between(int(box.left), int(box.top), int(box.right), int(box.bottom));
  if (to.padded.data || from.padded.data) breach("a mapped texture took part in a copy");
  if (!from.forbidden.empty()) breach("a copy from " + from.forbidden);
  if (to.device != from.device) breach("a copy between devices");
  if (to.description.Format != from.description.Format) breach("a copy between formats");
  if (rect.empty() || box.front != 0 || box.back != 1 || !contains(rect_of(size_of(from)), rect) ||
      !contains(rect_of(size_of(to)), rect_at(corner, rect.size()))) {
    breach("a copy's box is empty or out of range");
  }
  if (to.description.Usage != D3D11_USAGE_STAGING) return;
  to.set_unread(true);
  to.flushes_at_copy = to.device->flushes;
  machine().last_readback = size_of(to);
  machine().pixels_read_back += area(rect);
}

void check_copy(Buffer& to, UINT offset, const Buffer& from, const D3D11_BOX& box) {
  const auto lock = machine().lock();
  check_thread(*to.device);
  if (to.pages || from.pages) breach("a mapped buffer took part in a copy");
  if (box.left >= box.right || box.right > from.bytes || offset + box.right - box.left > to.bytes)
    breach("a copy's box is empty or out of range");
  to.flushes_at_copy = to.device->flushes;
}

// Of a texture or a buffer.
template <typename Resource>
HRESULT check_map(const Resource& resource, bool mapped, UINT flags, const std::string& call) {
  const auto lock = machine().lock();
  check_thread(*resource.device);
  if (flags != D3D11_MAP_FLAG_DO_NOT_WAIT) breach("a Map that can block");
  if (mapped) breach("a resource was mapped twice");
  if (resource.flushes_at_copy == resource.device->flushes)
    breach("a wait for a copy that was never flushed");
  if (const HRESULT fault = machine().enter(call); fault != S_OK) return fault;
  if (resource.device->removal() != S_OK) return DXGI_ERROR_DEVICE_REMOVED;
  return machine().quirks.copies_stall ? DXGI_ERROR_WAS_STILL_DRAWING : S_OK;
}

// In pages of its own, so that a use after Unmap crashes.
void pad_rows(Texture& texture, D3D11_MAPPED_SUBRESOURCE& map) {
  const Size size = size_of(texture);
  const int stride_px = (size.width / 32 + 1) * 32;
  void* memory = VirtualAlloc(nullptr, sizeof(Pixel) * stride_px * size.height, MEM_COMMIT, PAGE_READWRITE);
  texture.real = {static_cast<Pixel*>(map.pData), map.RowPitch / 4, size};
  texture.padded = {static_cast<Pixel*>(memory), stride_px, size};
  fill_pixels({texture.padded.data, stride_px, {stride_px, size.height}}, kRubbish);
  copy_pixels(texture.real, texture.padded);
  map = {memory, UINT(texture.padded.stride_bytes())};
  texture.set_unread(false);
}

void forbid_writing(MutableImageView pages) {
  DWORD before = 0;
  VirtualProtect(pages.data, pages.stride_bytes() * pages.size.height, PAGE_READONLY, &before);
}

void move_to_own_pages(Buffer& buffer, D3D11_MAPPED_SUBRESOURCE& map) {
  buffer.pages = VirtualAlloc(nullptr, buffer.bytes, MEM_COMMIT, PAGE_READWRITE);
  std::memcpy(buffer.pages, map.pData, buffer.bytes);
  map.pData = buffer.pages;
}

// Any two timestamps in a row are Compute::time apart.
void set_timestamp(ID3D11Asynchronous* query, void* data) {
  D3D11_QUERY_DESC description{};
  static_cast<ID3D11Query*>(query)->GetDesc(&description);
  if (description.Query == D3D11_QUERY_TIMESTAMP_DISJOINT)
    *static_cast<D3D11_QUERY_DATA_TIMESTAMP_DISJOINT*>(data) = {.Frequency = 1s / 1ns};
  if (description.Query != D3D11_QUERY_TIMESTAMP) return;
  const auto lock = machine().lock();
  machine().gpu_clock += machine().compute.time;
  *static_cast<UINT64*>(data) = machine().gpu_clock / 1ns;
}

void watch_compute(ID3D11Device* device, ID3D11DeviceContext* context) {
  using Context = ID3D11DeviceContext;
  intercept(device, &ID3D11Device::GetFeatureLevel, [](auto /*real*/, ID3D11Device* /*self*/) {
    const auto lock = machine().lock();
    return machine().compute.feature_level;
  });
  intercept(device, &ID3D11Device::CreateBuffer,
            [](auto real, ID3D11Device* self, const D3D11_BUFFER_DESC* description,
               const D3D11_SUBRESOURCE_DATA* bytes, ID3D11Buffer** out) {
              HRESULT result = machine().enter("CreateBuffer");
              if (result == S_OK) result = real(self, description, bytes, out);
              if (result != S_OK) return result;
              const auto buffer = std::make_shared<Buffer>();
              buffer->device = device_of(self);
              buffer->bytes = description->ByteWidth;
              attach(*out, "buffer", buffer);
              return S_OK;
            });
  intercept(device, &ID3D11Device::CreateComputeShader,
            [](auto real, ID3D11Device* self, const void* code, SIZE_T bytes, ID3D11ClassLinkage* linkage,
               ID3D11ComputeShader** out) {
              HRESULT result = machine().enter("CreateComputeShader");
              if (result == S_OK) result = real(self, code, bytes, linkage, out);
              if (result != S_OK) return result;
              attach(*out, "shader", std::make_shared<Shader>(Shader{++device_of(self)->compute_shaders}));
              return S_OK;
            });
  intercept(device, &ID3D11Device::CreateUnorderedAccessView, [](auto real, auto... all) {
    const HRESULT fault = machine().enter("CreateUnorderedAccessView");
    return fault != S_OK ? fault : real(all...);
  });
  intercept(device, &ID3D11Device::CreateQuery, [](auto real, auto... all) {
    const HRESULT fault = machine().enter("CreateQuery");
    return fault != S_OK ? fault : real(all...);
  });
  intercept(context, &Context::Dispatch, [](auto real, Context* self, UINT columns, UINT rows, UINT layers) {
    ComPtr<ID3D11ComputeShader> shader;
    self->CSGetShader(&shader, nullptr, nullptr);
    const int number = state_of<Shader>(shader.Get()).number;
    auto lock = machine().lock();
    machine().enter("Dispatch " + std::to_string(number));
    const bool broken = number == machine().compute.broken_shader;
    lock.unlock();
    if (!broken) real(self, columns, rows, layers);
  });
  intercept(context, &Context::GetData,
            [](auto real, Context* self, ID3D11Asynchronous* query, void* data, UINT bytes, UINT flags) {
              HRESULT result = machine().enter("GetData");
              if (result == S_OK) result = real(self, query, data, bytes, flags);
              if (result == S_OK) set_timestamp(query, data);
              return result;
            });
}

void watch_context(ID3D11DeviceContext* context) {
  using Context = ID3D11DeviceContext;
  intercept(context, &Context::CopySubresourceRegion,
            [](auto real, Context* self, ID3D11Resource* to, UINT to_index, UINT x, UINT y, UINT z,
               ID3D11Resource* from, UINT from_index, const D3D11_BOX* box) {
              if (is_buffer(to)) {
                check_copy(state_of<Buffer>(to), x, state_of<Buffer>(from), *box);
              } else {
                check_copy(state_of<Texture>(to), {int(x), int(y)}, state_of<Texture>(from), *box);
              }
              real(self, to, to_index, x, y, z, from, from_index, box);
            });
  intercept(context, &Context::Map,
            [](auto real, Context* self, ID3D11Resource* resource, UINT index, D3D11_MAP type, UINT flags,
               D3D11_MAPPED_SUBRESOURCE* map) {
              if (is_buffer(resource)) {
                Buffer& buffer = state_of<Buffer>(resource);
                HRESULT result = check_map(buffer, buffer.pages != nullptr, flags, "MapBuffer");
                if (result == S_OK) result = real(self, resource, index, type, flags, map);
                if (result == S_OK) move_to_own_pages(buffer, *map);
                return result;
              }
              Texture& texture = state_of<Texture>(resource);
              HRESULT result = check_map(texture, texture.padded.data != nullptr, flags, "Map");
              if (result == S_OK) result = real(self, resource, index, type, flags, map);
              if (result == S_OK) pad_rows(texture, *map);
              if (result == S_OK && type == D3D11_MAP_READ) forbid_writing(texture.padded);
              return result;
            });
  intercept(context, &Context::Unmap, [](auto real, Context* self, ID3D11Resource* resource, UINT index) {
    if (is_buffer(resource)) {
      Buffer& buffer = state_of<Buffer>(resource);
      check_thread(*buffer.device);
      if (!buffer.pages) return breach("an Unmap without a Map");
      VirtualFree(std::exchange(buffer.pages, nullptr), 0, MEM_RELEASE);
      return real(self, resource, index);
    }
    Texture& texture = state_of<Texture>(resource);
    check_thread(*texture.device);
    if (!texture.padded.data) return breach("an Unmap without a Map");
    copy_pixels(texture.padded, texture.real);
    VirtualFree(std::exchange(texture.padded.data, nullptr), 0, MEM_RELEASE);
    real(self, resource, index);
  });
  intercept(context, &Context::Flush, [](auto real, Context* self) {
    ComPtr<ID3D11Device> device;
    self->GetDevice(&device);
    ++device_of(device.Get())->flushes;
    real(self);
  });
}

void watch_device(const ComPtr<ID3D11Device>& device) {
  intercept(device.Get(), &ID3D11Device::GetDeviceRemovedReason,
            [](auto /*real*/, ID3D11Device* self) { return device_of(self)->removal(); });
  intercept(device.Get(), &ID3D11Device::CreateTexture2D,
            [](auto real, ID3D11Device* self, const D3D11_TEXTURE2D_DESC* description,
               const D3D11_SUBRESOURCE_DATA* pixels, ID3D11Texture2D** out) {
              // Only the simulation's own textures come with pixels.
              const bool staging = description->Usage == D3D11_USAGE_STAGING;
              HRESULT result = pixels ? S_OK : machine().enter(staging ? "CreateStaging" : "CreateTexture2D");
              if (!pixels && device_of(self)->removal() != S_OK) result = DXGI_ERROR_DEVICE_REMOVED;
              if (result == S_OK) result = real(self, description, pixels, out);
              if (result != S_OK) return result;
              const auto texture = std::make_shared<Texture>();
              texture->device = device_of(self);
              texture->description = *description;
              attach(*out, "texture", texture);
              return S_OK;
            });
  intercept(win32::query<ID3D11Device5>(device).Get(), &ID3D11Device5::CreateFence,
            [](auto real, auto... all) {
              const HRESULT fault = machine().enter("CreateFence");
              return fault != S_OK ? fault : real(all...);
            });
  intercept(win32::query<IDXGIDevice2>(device).Get(), &IDXGIDevice2::EnqueueSetEvent,
            [](auto real, IDXGIDevice2* self, HANDLE event) {
              if (const HRESULT fault = machine().enter("EnqueueSetEvent"); fault != S_OK) return fault;
              ++device_of(win32::query<ID3D11Device>(ComPtr<IDXGIDevice2>(self)).Get())->flushes;
              return real(self, event);
            });
}

HRESULT create_device(IDXGIAdapter* adapter, D3D_DRIVER_TYPE type, HMODULE /*software*/, UINT flags,
                      const D3D_FEATURE_LEVEL* levels, UINT level_count, UINT version, ID3D11Device** device,
                      D3D_FEATURE_LEVEL* level, ID3D11DeviceContext** context) {
  // DXVK has its own name, unless the simulation has taken that.
  static const auto real = [] {
    auto* renamed = Hooks::real<decltype(D3D11CreateDevice)>(L"d3d11_dxvk.dll", "D3D11CreateDevice");
    // Kept for good: DXVK starts Vulkan anew whenever it has no factory.
    void* factory = nullptr;
    Hooks::real<decltype(CreateDXGIFactory1)>(L"dxgi.dll", "CreateDXGIFactory1")(__uuidof(IDXGIFactory1),
                                                                                 &factory);
    return renamed ? renamed : Hooks::real<decltype(D3D11CreateDevice)>(L"d3d11.dll", "D3D11CreateDevice");
  }();
  if (adapter && type != D3D_DRIVER_TYPE_UNKNOWN) return E_INVALIDARG;
  HRESULT result = machine().enter("D3D11CreateDevice");
  if (result != S_OK) return result;
  result = real(nullptr, D3D_DRIVER_TYPE_HARDWARE, nullptr, flags, levels, level_count, version, device,
                level, context);
  if (result != S_OK) return result;

  const auto lock = machine().lock();
  const auto state = std::make_shared<Device>();
  state->adapter = adapter ? Fake::state_of<Adapter>(adapter).index : 0;
  state->removals_before = machine().removals.size();
  state->thread.reset(OpenThread(SYNCHRONIZE | THREAD_QUERY_INFORMATION, FALSE, GetCurrentThreadId()));
  attach(*device, "device", std::make_shared<std::shared_ptr<Device>>(state));
  watch_device(*device);
  watch_context(*context);
  watch_compute(*device, *context);
  return S_OK;
}

float to_linear(float srgb) {
  return srgb <= 0.04045F ? srgb / 12.92F : std::pow((srgb + 0.055F) / 1.055F, 2.4F);
}

std::uint64_t to_half(float value) {
  int exponent = 0;
  const float fraction = std::frexp(std::abs(value), &exponent);
  const long bits = value == 0 ? 0 : ((exponent + 14) << 10) + std::lround(fraction * 2048) - 1024;
  return (value < 0 ? 0x8000 : 0) | bits;
}

// Full and zero channels go beyond SDR's range, as highlights and wide colours do.
std::vector<std::uint64_t> to_scrgb(ImageView picture, float white) {
  std::array<std::uint64_t, 256> halves{};
  for (int level = 0; level < 256; ++level) halves[level] = to_half(to_linear(float(level) / 255) * white);
  halves.front() = to_half(-0.1F);
  halves.back() = to_half(2.4F * white);
  std::vector<std::uint64_t> texels;
  for (int y = 0; y < picture.size.height; ++y) {
    for (const Pixel pixel : std::span(picture.row(y), picture.size.width)) {
      texels.push_back(halves[pixel >> 16 & 255] | halves[pixel >> 8 & 255] << 16 |
                       halves[pixel & 255] << 32);
    }
  }
  return texels;
}

}  // namespace

void hook_direct3d(Hooks& hooks) { hooks.add("D3D11CreateDevice", create_device); }

std::shared_ptr<Device> device_of(ID3D11Device* device) { return state_of<std::shared_ptr<Device>>(device); }

HRESULT Device::removal() const {
  const auto lock = machine().lock();
  return machine().removals.size() > removals_before ? machine().removals[removals_before] : S_OK;
}

ComPtr<ID3D11Texture2D> make_surface(ID3D11Device* device, ImageView picture, Size size, DXGI_FORMAT format,
                                     float white) {
  const bool linear = format == DXGI_FORMAT_R16G16B16A16_FLOAT;
  Image padded(size);
  const bool burnt_out = !linear && white > 1;
  fill_pixels(padded.view(), burnt_out ? kColourMask : kRubbish);
  if (!burnt_out) copy_pixels(picture, padded.view(), intersection(picture.bounds(), rect_of(size)));

  const std::vector<std::uint64_t> texels =
      linear ? to_scrgb(padded.view(), white) : std::vector<std::uint64_t>();
  const D3D11_SUBRESOURCE_DATA pixels =
      linear ? D3D11_SUBRESOURCE_DATA{texels.data(), UINT(size.width * sizeof texels[0])}
             : D3D11_SUBRESOURCE_DATA{padded.view().data, UINT(padded.view().stride_bytes())};
  const D3D11_TEXTURE2D_DESC description{UINT(size.width), UINT(size.height), 1, 1, format, {1, 0}};
  ComPtr<ID3D11Texture2D> texture;
  if (device->CreateTexture2D(&description, &pixels, &texture) != S_OK) std::abort();
  return texture;
}

void forbid(ID3D11Texture2D* surface, const std::string& why) {
  const auto lock = machine().lock();
  state_of<Texture>(surface).forbidden = why;
}

}  // namespace framewire::sim
