#include "platform/windows/d3d/damage_repair.hpp"

#include "capture/repair_schedule.hpp"

namespace framewire::win32 {
namespace {

class RepairedScreen : public Screen {
 public:
  RepairedScreen(std::unique_ptr<Screen> screen, std::shared_ptr<Gpu> gpu)
      : gpu_(std::move(gpu)), screen_(std::move(screen)) {}

  bool poll(Waiter& waiter, TimePoint deadline, const Use& use) override {
    const bool updated = screen_->poll(waiter, std::min(deadline, schedule_.due_at()),
                                       [this, &use](const Surface& surface) { pass_on(surface, use); });
    if (!schedule_.is_due(Clock::now())) return updated;
    schedule_.note_whole_picture();
    kept_.time = Clock::now();
    use(kept_);
    return true;
  }

  Cursor cursor() override { return screen_->cursor(); }
  void check() override { screen_->check(); }
  std::string_view wait_method() const override { return screen_->wait_method(); }

 private:
  void pass_on(const Surface& surface, const Use& use) {
    use(surface);
    // The first surface is drawn whole, whatever its list says.
    const bool is_first = std::exchange(awaits_first_, false);
    if (is_first || (surface.damage & rect_of(surface.size)).area() == area(surface.size)) {
      schedule_.note_whole_picture();
      return;
    }
    keep(surface);
    schedule_.note_trusted_damage(Clock::now());
  }

  // Windows takes each surface back, and sends no other while the screen is still. The copy stays on the GPU.
  void keep(const Surface& surface) {
    const TextureShape shape{surface.size, shape_of(surface.texture).format};
    if (!copy_ || shape_of(copy_.Get()) != shape)
      copy_ = gpu_->make_texture(shape, D3D11_BIND_SHADER_RESOURCE);
    gpu_->copy(surface.texture, rect_of(surface.size), copy_.Get());
    kept_ = surface;
    kept_.texture = copy_.Get();
    kept_.damage = rect_of(surface.size);
    kept_.move_hints.clear();
  }

  std::shared_ptr<Gpu> gpu_;
  std::unique_ptr<Screen> screen_;
  bool awaits_first_ = true;
  RepairSchedule schedule_{kRepairDelay};
  ComPtr<ID3D11Texture2D> copy_;
  Surface kept_;  // the newest surface, while a repair is due
};

}  // namespace

std::unique_ptr<Screen> with_damage_repair(std::unique_ptr<Screen> screen, std::shared_ptr<Gpu> gpu) {
  return std::make_unique<RepairedScreen>(std::move(screen), std::move(gpu));
}

}  // namespace framewire::win32
