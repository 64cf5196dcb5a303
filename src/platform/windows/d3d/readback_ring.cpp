#include "platform/windows/d3d/readback_ring.hpp"

#include <algorithm>
#include <cassert>

#include "base/recycling.hpp"

namespace framewire::win32 {
namespace {

// Each rectangle is a call into the driver, which costs more than copying some spare pixels.
constexpr std::size_t kMaxCopyRects = 32;

// How long to sleep for a copy that is unfinished although its event is set. The longer the copy has taken,
// the longer the sleep.
Duration nap_after(Duration waited) { return std::clamp<Duration>(waited / 4, 250us, 8ms); }

}  // namespace

class ReadbackRing::Slot : public Buffer {
 public:
  Slot(std::shared_ptr<Gpu> gpu, Size size)
      : gpu_(std::move(gpu)), texture_(gpu_->make_texture({size}, 0)), readout_(*gpu_) {
    pixels.size = size;
    stale = rect_of(size);
  }
  // A reader's thread can be the last owner, and must not use the device's context.
  ~Slot() override {
    if (mapped()) gpu_->retire(std::move(texture_));
  }

  bool mapped() const { return pixels.data != nullptr; }
  bool is_free() const { return !in_flight_ && !mapped(); }
  Readout& readout() { return readout_; }

  void start_copy(ID3D11Texture2D* picture) {
    gpu_->copy(picture, std::exchange(stale, {}), texture_.Get());
    in_flight_ = true;
  }

  // The texture is mapped for writing too, because the cursor is painted straight into it.
  bool try_map() {
    D3D11_MAPPED_SUBRESOURCE map{};
    const HRESULT result =
        gpu_->context().Map(texture_.Get(), 0, D3D11_MAP_READ_WRITE, D3D11_MAP_FLAG_DO_NOT_WAIT, &map);
    if (result == DXGI_ERROR_WAS_STILL_DRAWING) return false;
    gpu_->check("Map", result);
    pixels.data = static_cast<Pixel*>(map.pData);
    pixels.stride_px = static_cast<std::ptrdiff_t>(map.RowPitch / sizeof(Pixel));
    in_flight_ = false;
    return true;
  }

  void unmap() {
    gpu_->context().Unmap(texture_.Get(), 0);
    pixels.data = nullptr;
    readout_.unmap();
  }

 private:
  std::shared_ptr<Gpu> gpu_;  // the mapped memory lasts as long as the device object, even a removed one
  ComPtr<ID3D11Texture2D> texture_;
  Readout readout_;
  bool in_flight_ = false;
};

ReadbackRing::ReadbackRing(std::shared_ptr<Gpu> gpu, Size size, Analyser& analyser)
    : gpu_(std::move(gpu)), size_(size), analyser_(analyser) {
  analyser_.start_over();
}

ReadbackRing::~ReadbackRing() {
  flights_.clear();
  slots_.clear();
  gpu_->unmap_retired();
  // Direct3D frees a released texture only at a flush.
  gpu_->context().Flush();
}

bool ReadbackRing::has_room() const {
  return flights_.size() < Gpu::kMaxFlushesInFlight && flights_.size() + lent_count() < kMaxSlots;
}

void ReadbackRing::submit(const RenderTexture& picture, Grab metadata) {
  reclaim();
  for (const auto& slot : slots_) slot->stale = (slot->stale | metadata.damage).simplified(kMaxCopyRects);
  std::shared_ptr<Slot> slot = least_stale_free_slot();
  analyser_.start(picture, metadata.damage, slot->readout());
  slot->start_copy(picture.texture.Get());
  flights_.push_back({std::move(slot), &gpu_->flush(), Clock::now(), std::move(metadata)});
}

std::optional<Grab> ReadbackRing::take(Waiter& waiter, TimePoint deadline) {
  assert(busy());
  Flight& oldest = flights_.front();
  // Only Map tells for certain: a copy can be ready with no event, and still be busy just after its event.
  waiter.wait_for(*oldest.done, deadline);
  while (!has_arrived(oldest)) {
    if (waiter.expired(deadline)) return std::nullopt;
    const TimePoint now = Clock::now();
    waiter.sleep_until(std::min(deadline, now + nap_after(now - oldest.start)));
  }

  Flight newest = std::move(oldest);
  flights_.erase(flights_.begin());
  for (; busy() && has_arrived(flights_.front()); flights_.erase(flights_.begin())) {
    Grab& later = flights_.front().metadata;
    later.damage |= newest.metadata.damage;
    if (later.analysis != nullptr) later.analysis->changes.add_unknown(newest.metadata.damage);
    newest = std::move(flights_.front());
  }
  return hand_over(std::move(newest));
}

bool ReadbackRing::has_arrived(Flight& flight) {
  return analyser_.try_finish(flight.slot->readout(), flight.metadata) && flight.slot->try_map();
}

Grab ReadbackRing::hand_over(Flight flight) const {
  Grab grab = std::move(flight.metadata);
  grab.pixels = flight.slot->pixels;
  // The flight's own slot is in this count.
  if (lent_count() < kMaxSlots) grab.buffer = std::move(flight.slot);
  return grab;
}

void ReadbackRing::reclaim() {
  gpu_->unmap_retired();
  for (const auto& slot : slots_) {
    if (slot->mapped() && is_last_owner(slot)) slot->unmap();
  }
}

std::shared_ptr<ReadbackRing::Slot> ReadbackRing::least_stale_free_slot() {
  std::shared_ptr<Slot> best;
  for (const auto& slot : slots_) {
    if (slot->is_free() && (!best || slot->stale.area() < best->stale.area())) best = slot;
  }
  return best ? best : slots_.emplace_back(std::make_shared<Slot>(gpu_, size_));
}

std::size_t ReadbackRing::lent_count() const {
  return std::ranges::count_if(slots_,
                               [](const auto& slot) { return slot->mapped() && slot.use_count() > 1; });
}

}  // namespace framewire::win32
