#pragma once

#include "platform/windows/fixture.hpp"
#include "platform/windows/gdi/gdi.hpp"
#include "platform/windows/test_window.hpp"
#include "platform/windows/wgc/wgc.hpp"
#include "support/stepped_timer.hpp"

namespace framewire::test {

// A shared window and another one. The backend is gdi or, on a simulated machine, wgc. The clock by which it
// waits for a closed window's replacement stands still until let_time_pass().
class WindowRig : public Rig {
 public:
  explicit WindowRig(sim::Machine* machine = nullptr) : machine_(machine) {
    const auto memory = std::make_shared<win32::TargetMemory>(CaptureOptions{}, timer_);
    backend_ = machine ? win32::make_wgc_backend({memory}, false) : win32::make_gdi_backend({memory});
    other.show(solid_image(other.size(), kForeignColour).view());
  }

  Backend& backend() override { return *backend_; }
  CaptureOptions options() const override { return {.window = "rig \u00fc", .cursor = CursorMode::kHidden}; }
  Size size() const override { return window->size(); }
  void show(ImageView picture, const Region& changed) override {
    machine_ ? machine_->show_window(window->handle(), picture, changed) : window->show(picture);
  }
  // Larger, smaller, larger.
  bool resize() override {
    window->resize(size().width == 230 ? Size{100, 80} : Size{230, size().height + 51});
    return true;
  }

  Obstacle overlap(Overlap how) override {
    if (machine_) return "the simulation composes no windows";
    const Size before = size();
    other.move(TestWindow::kCorner + Point{how == Overlap::kGrowsOverIt ? before.width : 20, 10});
    if (how != Overlap::kCoveredByIt) window->move(TestWindow::kCorner);
    if (how == Overlap::kGrowsOverIt) window->resize({before.width + 40, before.height});
    if (how == Overlap::kShapedAboveIt) SetWindowRgn(window->handle(), CreateRectRgn(0, 0, 40, 40), TRUE);
    return std::nullopt;
  }
  void separate() override {
    SetWindowRgn(window->handle(), nullptr, TRUE);
    other.move(kApart);
  }
  // Harder than another program's: the other window is of the same process, as in a browser.
  Obstacle replace_window() override {
    window.reset();
    SetWindowTextW(other.handle(), kTitle);
    let_time_pass();
    return std::nullopt;
  }

  // Passes a little more time than a program may take to replace its window.
  void let_time_pass() { timer_->pass(TargetIdentity::kReplacementTimeout + 1500ms); }

  Image show_noise(std::uint32_t seed) {
    Image picture = noise_image(size(), seed);
    show(picture.view(), rect_of(size()));
    return picture;
  }

  static constexpr const wchar_t* kTitle = L"The rig \u00fc window";
  static constexpr Point kApart{1100, 800};

  TestWindow other{L"Not shared", kApart};
  std::optional<TestWindow> window{kTitle};

 private:
  sim::Machine* machine_;
  std::shared_ptr<SteppedTimer> timer_ = std::make_shared<SteppedTimer>();
  std::unique_ptr<Backend> backend_;
};

inline void check_a_windows_life(WindowRig& rig) {
  Image picture = rig.show_noise(1);
  Follower follower(rig.backend(), rig.options());
  ASSERT_TRUE(follower.reaches(picture.view()));

  ShowWindow(rig.window->handle(), SW_HIDE);
  EXPECT_EQ(follower.failure().value().code(), ErrorCode::kTargetHidden);
  SetWindowTextW(rig.window->handle(), L"Renamed");
  ShowWindow(rig.window->handle(), SW_SHOWNA);
  ASSERT_TRUE(follower.reaches(rig.show_noise(2).view()));

  rig.window.emplace(L"The rig \u00fc window, in full screen");
  ASSERT_TRUE(follower.reaches(rig.show_noise(3).view()));

  rig.window.reset();
  EXPECT_EQ(follower.failure().value().kind(), Kind::kPaused);
  rig.window.emplace(L"The rig \u00fc window, after a gap");
  ASSERT_TRUE(follower.reaches(rig.show_noise(4).view()));

  rig.window.reset();
  EXPECT_EQ(follower.failure().value().kind(), Kind::kPaused);
  rig.let_time_pass();
  EXPECT_EQ(follower.failure().value().code(), ErrorCode::kShareEnded);
}

}  // namespace framewire::test
