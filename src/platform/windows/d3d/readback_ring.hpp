#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "capture/source.hpp"
#include "platform/windows/d3d/compute/analyser.hpp"
#include "platform/windows/d3d/gpu.hpp"

namespace framewire::win32 {

// Brings pictures from the GPU to the CPU without blocking in Map and without a copy on the CPU.
//
// Each staging texture cycles through the states free, in flight, and mapped and lent as a frame. A texture
// receives only what changed since its own last turn. The last free texture is never lent, so readers cannot
// stall the ring. A picture's analysis travels with its texture.
class ReadbackRing {
 public:
  static constexpr std::size_t kMaxSlots = 6;

  ReadbackRing(std::shared_ptr<Gpu> gpu, Size size, Analyser& analyser);
  ReadbackRing(const ReadbackRing&) = delete;
  ReadbackRing& operator=(const ReadbackRing&) = delete;
  ~ReadbackRing();

  bool busy() const { return !flights_.empty(); }
  // Always true while the ring is not busy.
  bool has_room() const;

  // Starts reading `picture` back, and keeps `metadata` (its damage, time and so on) to go with the pixels.
  // The pixels of an earlier Grab that had no buffer are not valid after this call.
  void submit(const RenderTexture& picture, Grab metadata);
  // Sleeps until a copy has arrived, and returns the newest copy that has. The ring must be busy.
  std::optional<Grab> take(Waiter& waiter, TimePoint deadline);
  // Unmaps the textures whose readers have let go.
  void reclaim();

 private:
  class Slot;
  struct Flight {
    std::shared_ptr<Slot> slot;
    const Event* done = nullptr;
    TimePoint start;
    Grab metadata;
  };

  std::shared_ptr<Slot> least_stale_free_slot();
  std::size_t lent_count() const;
  bool has_arrived(Flight& flight);
  Grab hand_over(Flight flight) const;

  std::shared_ptr<Gpu> gpu_;
  Size size_;
  Analyser& analyser_;
  std::vector<std::shared_ptr<Slot>> slots_;
  std::vector<Flight> flights_;  // the oldest first
};

}  // namespace framewire::win32
