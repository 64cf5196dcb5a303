#pragma once

#include <d3d11_4.h>

#include <array>
#include <memory>
#include <mutex>
#include <optional>
#include <string_view>
#include <vector>

#include "image/image.hpp"
#include "os/windows/waiter.hpp"
#include "platform/windows/common/win32.hpp"
#include "platform/windows/d3d/compute/shaders.hpp"

namespace framewire::win32 {

inline constexpr DXGI_FORMAT kBgra = DXGI_FORMAT_B8G8R8A8_UNORM;
inline constexpr DXGI_FORMAT kLinearHalf = DXGI_FORMAT_R16G16B16A16_FLOAT;

struct TextureShape {
  Size size;
  DXGI_FORMAT format = kBgra;

  friend bool operator==(const TextureShape&, const TextureShape&) = default;
};

TextureShape shape_of(ID3D11Texture2D* texture);

// One Direct3D 11 device. Only the capture thread uses it, but for retire() and the destructor.
class Gpu {
 public:
  static constexpr std::size_t kMaxFlushesInFlight = 3;

  explicit Gpu(IDXGIAdapter* adapter);
  ~Gpu();

  const ComPtr<ID3D11Device>& device() const { return device_; }
  ID3D11DeviceContext& context() const { return *context_.Get(); }
  // Windows' Basic Render Driver, as in a virtual machine.
  bool is_emulated() const { return is_emulated_; }
  bool removed() const { return device_->GetDeviceRemovedReason() != S_OK; }
  // As win32::check, but a removed device is blamed first: it makes other calls fail in misleading ways.
  void check(std::string_view call, HRESULT result) const;

  // With no `bind_flags`, it is a staging texture that the CPU can read and write.
  ComPtr<ID3D11Texture2D> make_texture(TextureShape shape, UINT bind_flags) const;
  ComPtr<ID3D11Buffer> make_buffer(const D3D11_BUFFER_DESC& description) const;
  // Queues a copy of `region` of `from` to that place plus `offset`. Both places must lie inside.
  void copy(ID3D11Texture2D* from, const Region& region, ID3D11Texture2D* to, Point offset = {}) const;
  void upload(ImageView from, ID3D11Texture2D* to, Point corner) const;

  // The first call starts loading them. Otherwise as ShaderLoader::shaders().
  const ComputeShaders* compute_shaders();
  // Kept here, since a device outlasts its sources.
  bool passed_self_check() const { return passed_self_check_; }
  void set_passed_self_check() { passed_self_check_ = true; }

  // Starts the queued work. The event is set when that is done, or at once where the driver cannot tell.
  const Event& flush();
  std::string_view wait_method() const;

  // Takes a texture or buffer that is still mapped, on any thread, until the capture thread can unmap it.
  void retire(ComPtr<ID3D11Resource> mapped);
  void unmap_retired();
  // Keeps a device that this one replaces until no frame needs it, so that it too ends on the capture thread.
  void take_over_from(std::shared_ptr<Gpu> predecessor);

  // Keeps Windows' capture threads off the device during a run of calls: std::scoped_lock lock(gpu).
  void lock() const;
  void unlock() const;

 private:
  void choose_wait_method();

  std::array<Event, kMaxFlushesInFlight + 1> events_;  // first, to outlive the device that sets them
  std::uint64_t flushes_ = 0;
  ComPtr<ID3D11Device> device_;
  ComPtr<ID3D11DeviceContext> context_;
  ComPtr<ID3D11Multithread> multithread_;
  ComPtr<ID3D11DeviceContext4> signaller_;
  ComPtr<ID3D11Fence> fence_;
  ComPtr<IDXGIDevice2> enqueuer_;
  std::optional<ShaderLoader> shader_loader_;
  bool is_emulated_ = false;
  bool passed_self_check_ = false;

  std::mutex retired_mutex_;
  std::vector<ComPtr<ID3D11Resource>> retired_;
  std::vector<std::shared_ptr<Gpu>> predecessors_;
};

}  // namespace framewire::win32
