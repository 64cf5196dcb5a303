#include "platform/windows/d3d/gpu.hpp"

#include <utility>

#include "platform/windows/common/failure.hpp"

namespace framewire::win32 {
namespace {

D3D11_BOX box_of(Rect rect) {
  return {UINT(rect.x), UINT(rect.y), 0, UINT(rect.right()), UINT(rect.bottom()), 1};
}

}  // namespace

TextureShape shape_of(ID3D11Texture2D* texture) {
  D3D11_TEXTURE2D_DESC description{};
  texture->GetDesc(&description);
  return {{static_cast<int>(description.Width), static_cast<int>(description.Height)}, description.Format};
}

Gpu::Gpu(IDXGIAdapter* adapter) {
  win32::check("D3D11CreateDevice",
               D3D11CreateDevice(adapter, D3D_DRIVER_TYPE_UNKNOWN, nullptr, D3D11_CREATE_DEVICE_BGRA_SUPPORT,
                                 nullptr, 0, D3D11_SDK_VERSION, &device_, nullptr, &context_));
  constexpr UINT kMicrosoft = 0x1414;
  constexpr UINT kBasicRenderDriver = 0x8c;
  if (DXGI_ADAPTER_DESC description{}; adapter && adapter->GetDesc(&description) == S_OK) {
    is_emulated_ = description.VendorId == kMicrosoft && description.DeviceId == kBasicRenderDriver;
  }
  multithread_ = query<ID3D11Multithread>(context_);
  if (multithread_) multithread_->SetMultithreadProtected(TRUE);
  // Our copies are short, and should not queue behind a game's frame. The call may need an administrator's
  // rights.
  constexpr INT kHighestPriority = 7;
  if (const auto dxgi = query<IDXGIDevice>(device_)) dxgi->SetGPUThreadPriority(kHighestPriority);
  choose_wait_method();
}

// The last owner is the only user of the context, so the destructor is safe on any thread.
Gpu::~Gpu() {
  unmap_retired();
  context_->ClearState();
  context_->Flush();
}

void Gpu::choose_wait_method() {
  constexpr auto kNoFlags = D3D11_FENCE_FLAG{};  // older headers wrongly define D3D11_FENCE_FLAG_NONE as 1
  const auto device5 = query<ID3D11Device5>(device_);
  signaller_ = query<ID3D11DeviceContext4>(context_);
  if (device5 && signaller_ && device5->CreateFence(0, kNoFlags, IID_PPV_ARGS(&fence_)) == S_OK) return;

  enqueuer_ = query<IDXGIDevice2>(device_);
  if (enqueuer_ && enqueuer_->EnqueueSetEvent(events_[0].handle()) != S_OK) enqueuer_ = nullptr;
}

std::string_view Gpu::wait_method() const {
  return fence_ ? "fence" : enqueuer_ ? "EnqueueSetEvent" : "timed poll";
}

const Event& Gpu::flush() {
  const Event& done = events_[++flushes_ % events_.size()];
  done.reset();
  if (fence_) {
    check("Signal", signaller_->Signal(fence_.Get(), flushes_));
    check("SetEventOnCompletion", fence_->SetEventOnCompletion(flushes_, done.handle()));
    context_->Flush();
  } else if (enqueuer_) {
    check("EnqueueSetEvent", enqueuer_->EnqueueSetEvent(done.handle()));  // which flushes
  } else {
    context_->Flush();
    done.set();
  }
  return done;
}

void Gpu::check(std::string_view call, HRESULT result) const {
  if (result == S_OK) return;
  const HRESULT removal = device_->GetDeviceRemovedReason();
  throw CallFailure(call, removal != S_OK ? removal : result);
}

ComPtr<ID3D11Texture2D> Gpu::make_texture(TextureShape shape, UINT bind_flags) const {
  const bool staging = bind_flags == 0;
  const D3D11_TEXTURE2D_DESC description{
      .Width = UINT(shape.size.width),
      .Height = UINT(shape.size.height),
      .MipLevels = 1,
      .ArraySize = 1,
      .Format = shape.format,
      .SampleDesc = {.Count = 1},
      .Usage = staging ? D3D11_USAGE_STAGING : D3D11_USAGE_DEFAULT,
      .BindFlags = bind_flags,
      .CPUAccessFlags = UINT(staging ? D3D11_CPU_ACCESS_READ | D3D11_CPU_ACCESS_WRITE : 0)};
  ComPtr<ID3D11Texture2D> texture;
  check("CreateTexture2D", device_->CreateTexture2D(&description, nullptr, &texture));
  return texture;
}

ComPtr<ID3D11Buffer> Gpu::make_buffer(const D3D11_BUFFER_DESC& description) const {
  ComPtr<ID3D11Buffer> buffer;
  check("CreateBuffer", device_->CreateBuffer(&description, nullptr, &buffer));
  return buffer;
}

const ComputeShaders* Gpu::compute_shaders() {
  if (!shader_loader_) shader_loader_.emplace(device_);
  return shader_loader_->shaders();
}

void Gpu::copy(ID3D11Texture2D* from, const Region& region, ID3D11Texture2D* to, Point offset) const {
  for (const Rect rect : region) {
    const D3D11_BOX box = box_of(rect);
    context_->CopySubresourceRegion(to, 0, rect.x + offset.x, rect.y + offset.y, 0, from, 0, &box);
  }
}

void Gpu::upload(ImageView from, ID3D11Texture2D* to, Point corner) const {
  const D3D11_BOX box = box_of(rect_at(corner, from.size));
  context_->UpdateSubresource(to, 0, &box, from.data, UINT(from.stride_bytes()), 0);
}

void Gpu::retire(ComPtr<ID3D11Resource> mapped) {
  const std::scoped_lock lock(retired_mutex_);
  retired_.push_back(std::move(mapped));
}

void Gpu::unmap_retired() {
  std::unique_lock lock(retired_mutex_);
  const auto resources = std::exchange(retired_, {});
  lock.unlock();
  for (const auto& resource : resources) context_->Unmap(resource.Get(), 0);

  for (const auto& predecessor : predecessors_) predecessor->unmap_retired();
  std::erase_if(predecessors_, [](const auto& predecessor) { return predecessor.use_count() == 1; });
}

void Gpu::take_over_from(std::shared_ptr<Gpu> predecessor) {
  for (auto& older : std::exchange(predecessor->predecessors_, {})) predecessors_.push_back(std::move(older));
  predecessors_.push_back(std::move(predecessor));
}

void Gpu::lock() const {
  if (multithread_) multithread_->Enter();
}

void Gpu::unlock() const {
  if (multithread_) multithread_->Leave();
}

}  // namespace framewire::win32
