// Both GPU backends with the GPU comparing and coding: sources, falling back, faults, viewers and recordings.

#include <algorithm>

#include "feed/mailbox.hpp"
#include "framewire/receiver.hpp"
#include "framewire/server.hpp"
#include "platform/windows/d3d/compute/self_check.hpp"
#include "platform/windows/fixture.hpp"
#include "record/fitted_picture.hpp"
#include "support/messages.hpp"

namespace framewire::test {
namespace {

// The shaders' numbers in the simulation.
enum Pass { kCompare = 1, kEncode, kPack, kYuv };

int dispatches(const SimulatedDesktop& desktop, Pass pass) {
  return desktop.machine.calls("Dispatch " + std::to_string(pass));
}

AnalysisRequest video_and_yuv() {
  AnalysisRequest request = AnalysisRequest::video_everywhere();
  request.yuv = true;
  return request;
}

class OffloadingBackend : public Backend {
 public:
  OffloadingBackend(Backend& inner, Offload& offload) : inner_(inner), offload_(offload) {}

  Traits traits() const override { return inner_.traits(); }
  std::vector<MonitorInfo> monitors() override { return inner_.monitors(); }
  std::string target() const override { return inner_.target(); }
  std::unique_ptr<Source> open(const SourceRequest& request) override {
    SourceRequest offloading = request;
    offloading.offload = &offload_;
    return inner_.open(offloading);
  }

 private:
  Backend& inner_;
  Offload& offload_;
};

// Its sources have the GPU do all that it can.
class OffloadingDesktop : public SimulatedDesktop {
 public:
  using SimulatedDesktop::SimulatedDesktop;

  Backend& backend() override { return offloading_; }

  // One whose GPU is in use, and has seen the whole picture.
  Follower follow_on_gpu() {
    Follower follower(backend(), capture_options);
    EXPECT_TRUE(follower.step_until([&] { return offload.stats().in_use; })) << offload.stats().problem;
    const std::uint64_t frames = offload.stats().frames;
    paint(rect_of(size()));
    EXPECT_TRUE(follower.step_until([&] { return offload.stats().frames > frames; }));
    return follower;
  }

  // As a compositor does, it reports the whole screen.
  void repaint() { machine.show(picture.view(), rect_of(size())); }

  Offload offload{Log(), video_and_yuv};

 private:
  OffloadingBackend offloading_{SimulatedDesktop::backend(), offload};
};

// A capture, with a reader who keeps a picture from the dirty rectangles alone.
class Audience {
 public:
  explicit Audience(SimulatedDesktop& desktop) : capture(with_log(desktop.options())), desktop_(desktop) {}

  testing::AssertionResult sees_a_new_picture() {
    desktop_.paint(rect_of(desktop_.size()));
    const TimePoint give_up = Clock::now() + kTimeout;
    while (!same_pixels(copy_.view(), desktop_.picture.view()) && Clock::now() < give_up) {
      const std::optional<Frame> frame = reader_.next(50ms);
      if (frame && frame->size != copy_.size()) copy_ = Image(frame->size);
      if (frame) copy_pixels(view_of(*frame), copy_.view(), Region(frame->dirty));
    }
    return same_pixels(copy_.view(), desktop_.picture.view()) << "; " << capture.status().reason;
  }

  // Each picture must be right meanwhile.
  testing::AssertionResult watches_until(const std::function<bool(const GpuStats&)>& condition) {
    for (const TimePoint give_up = Clock::now() + kTimeout; Clock::now() < give_up;) {
      if (testing::AssertionResult seen = sees_a_new_picture(); !seen) return seen;
      if (condition(capture.gpu_stats())) return sees_a_new_picture();
    }
    return testing::AssertionFailure() << "the problem is '" << capture.gpu_stats().problem << "'";
  }

  testing::AssertionResult sees_the_gpu_work() {
    const std::uint64_t frames = capture.gpu_stats().frames;
    return watches_until([&](const GpuStats& gpu) { return gpu.in_use && gpu.frames > frames + 2; });
  }

  testing::AssertionResult sees_the_cpu_take_over(std::string_view problem) {
    return watches_until([&](const GpuStats& gpu) { return !gpu.in_use && has(gpu.problem, problem); });
  }

  LogBook log;
  Capture capture;

 private:
  CaptureOptions with_log(CaptureOptions options) {
    options.log = log.sink();
    return options;
  }

  SimulatedDesktop& desktop_;
  FrameReader reader_{capture};
  Image copy_;
};

class OnTheGpu : public testing::TestWithParam<const char*> {};

INSTANTIATE_TEST_SUITE_P(Both, OnTheGpu, testing::Values("dxgi", "wgc"),
                         [](const auto& each) { return each.param; });

TEST_P(OnTheGpu, Conforms) {
  OffloadingDesktop desktop(GetParam(), {{kSmallScreen}}, {.has_24h2 = false, .metadata = false});
  desktop.rig_traits.precise_damage = false;
  desktop.follow_on_gpu();
  const std::uint64_t frames = desktop.offload.stats().frames;
  check_conformance(desktop);
  EXPECT_GT(desktop.offload.stats().frames, frames);
}

TEST_P(OnTheGpu, DamageIsTheGlyphThatChangedInARepaintedScreen) {
  OffloadingDesktop desktop(GetParam());
  Follower follower = desktop.follow_on_gpu();
  follower.take_damage();
  constexpr Rect kGlyph{60, 55, 9, 18};
  fill_pixels(desktop.picture.view().crop(kGlyph), 0x123456);
  desktop.repaint();
  ASSERT_TRUE(follower.reaches(desktop.picture.view()));
  EXPECT_EQ(follower.take_damage(), Region(kGlyph));
}

TEST_P(OnTheGpu, AChangeThatUndoesASmallOneIsFound) {
  OffloadingDesktop desktop(GetParam());
  Follower follower = desktop.follow_on_gpu();
  Image original = copy_of(desktop.picture.view());
  desktop.paint({3, 3, 5, 5});
  ASSERT_TRUE(follower.reaches(desktop.picture.view()));
  desktop.picture = std::move(original);
  desktop.repaint();
  EXPECT_TRUE(follower.reaches(desktop.picture.view()));
}

TEST_P(OnTheGpu, AnUnlistedChangeAmongManyListedOnesIsFoundByARepaint) {
  OffloadingDesktop desktop(GetParam());
  Follower follower = desktop.follow_on_gpu();
  Region stripes;
  for (int x = 0; x < kSmallScreen.width; x += 4) stripes |= Rect{x, 0, 3, kSmallScreen.height};
  desktop.picture = noise_image(desktop.size(), 9);
  desktop.machine.show(desktop.picture.view(), stripes);
  ASSERT_TRUE(follower.step(kTimeout));
  desktop.repaint();
  EXPECT_TRUE(follower.reaches(desktop.picture.view()));
}

TEST_P(OnTheGpu, AnalysesThePictureAfterRotationScalingAndHdr) {
  constexpr Rect kArea{0, 0, 151, 97};
  for (const auto& [monitor, size] :
       {std::pair{sim::Monitor{.area = kArea, .rotation = Rotation::k90}, kArea.size()},
        {{.area = kArea, .sdr_white_level = 2500}, kArea.size()},
        {{.area = kArea, .rotation = Rotation::k180, .sdr_white_level = 2000}, {101, 67}}}) {
    OffloadingDesktop desktop(GetParam(), {monitor});
    desktop.capture_options.size = size;
    Follower follower = desktop.follow_on_gpu();
    Image before = copy_of(follower.picture());
    for (const Rect changed : {kArea, Rect{70, 10, 30, 20}, Rect{140, 90, 11, 7}}) {
      copy_pixels(photo_image(kArea.size(), changed.x).view(), desktop.picture.view(), changed);
      desktop.repaint();
      const Grab grab = next_grab(follower.source());
      ASSERT_TRUE(grab.analysis);
      EXPECT_EQ(win32::find_mismatch(*grab.analysis, before.view(), grab.pixels, video_and_yuv()), "")
          << changed;
      before = copy_of(grab.pixels);
    }
  }
}

TEST_P(OnTheGpu, ChangesAddUpWhenCopiesArriveTogether) {
  OffloadingDesktop desktop(GetParam());
  Follower follower = desktop.follow_on_gpu();
  desktop.machine.change([](sim::Machine& machine) { machine.quirks.copies_stall = true; });
  for (int change = 0; change < 5; ++change) {
    fill_pixels(desktop.picture.view().crop({change * 40, change * 20, 10, 10}), 0x123456);
    desktop.repaint();
    EXPECT_FALSE(follower.step(30ms));
  }
  desktop.machine.change([](sim::Machine& machine) { machine.quirks.copies_stall = false; });
  EXPECT_TRUE(follower.reaches(desktop.picture.view()));
}

TEST_P(OnTheGpu, ItResumesAfterEachFault) {
  SimulatedDesktop desktop(GetParam());
  Audience audience(desktop);
  sim::Machine& machine = desktop.machine;
  const std::vector<std::function<void()>> faults{
      [&] { machine.lose_access(); },
      [&] { machine.remove_devices(DXGI_ERROR_DEVICE_HUNG); },
      [&] { machine.fail("Map", E_OUTOFMEMORY); },
      [&] { machine.fail("MapBuffer", DXGI_ERROR_WAS_STILL_DRAWING, 3); },
      [&] {
        desktop.plug({{.area = {0, 0, 99, 130}, .rotation = Rotation::k270}});
      },
  };
  ASSERT_TRUE(audience.sees_the_gpu_work());
  for (const auto& fault : faults) {
    fault();
    ASSERT_TRUE(audience.sees_the_gpu_work()) << &fault - faults.data();
  }
  // The first, one after the removal, and one for the new monitors.
  constexpr int kDevices = 3;
  EXPECT_EQ(machine.calls("CreateComputeShader"), kDevices * kYuv);
  EXPECT_EQ(dispatches(desktop, kYuv), kDevices * 2) << "each device is checked once, with two pictures";
  EXPECT_FALSE(has(audience.log.text(), "CPU"));
}

TEST_P(OnTheGpu, AViewerOfAVideoEndsExact) {
  SimulatedDesktop desktop(GetParam(), {{{0, 0, 330, 200}}});
  desktop.capture_options.cursor = CursorMode::kPainted;
  const sim::PointerShape square{{DXGI_OUTDUPL_POINTER_SHAPE_TYPE_MONOCHROME, 32, 64, 4},
                                 std::vector<std::uint8_t>(256, 0xff)};
  desktop.picture = text_image(desktop.size(), 1);
  Capture capture(desktop.options());
  const Server server(capture, {.listen = "127.0.0.1:0", .web_port = {}, .insecure = true, .quality = 80});
  const Receiver receiver({.address = server.info().address, .insecure = true});
  FrameReader viewer(receiver);

  // The self-check takes two.
  constexpr int kLeastDispatches = 2 + 20;
  constexpr Rect kVideo{40, 30, 290, 170};
  Random random(6);
  ASSERT_TRUE(wait_until([&] {
    copy_pixels(photo_image(kVideo.size(), random.bits()).view(), desktop.picture.view().crop(kVideo));
    desktop.machine.move_pointer(random.rect_in(desktop.size()).origin(), square);
    desktop.machine.show(desktop.picture.view(), rect_of(desktop.size()));
    viewer.next(100ms);
    return dispatches(desktop, kEncode) >= kLeastDispatches;
  }));
  desktop.machine.move_pointer(std::nullopt);
  desktop.paint({0, 0, 5, 5});
  EXPECT_TRUE(wait_until([&] {
    const std::optional<Frame> frame = viewer.next(50ms);
    return frame && same_pixels(view_of(*frame), desktop.picture.view());
  }));
}

TEST(GpuWork, ARecordingGetsTheCpusYuvAlsoUnderTheCursor) {
  SimulatedDesktop desktop("dxgi", {{{0, 0, 201, 131}}});
  desktop.capture_options.cursor = CursorMode::kPainted;
  const sim::PointerShape square{{DXGI_OUTDUPL_POINTER_SHAPE_TYPE_MONOCHROME, 32, 64, 4},
                                 std::vector<std::uint8_t>(256, 0xff)};
  Capture capture(desktop.options());
  Mailbox mailbox(hub_of(capture));
  mailbox.request_analysis({.yuv = true});
  FittedPicture recorded(desktop.size());
  Random random(7);
  const TimePoint give_up = Clock::now() + kTimeout;
  for (int converted_by_gpu = 0; converted_by_gpu < 20;) {
    ASSERT_LT(Clock::now(), give_up);
    desktop.machine.move_pointer(random.rect_in(desktop.size()).origin(), square);
    desktop.paint(random.one_in(2) ? random.rect_in(desktop.size()) : Rect{9, 67, 190, 64});
    const std::optional<Delivery> delivery = mailbox.take(give_up);
    if (!delivery) continue;
    const Picture& picture = delivery->picture;
    const YuvPatch patch = picture.analysis != nullptr ? picture.analysis->yuv : YuvPatch{};
    converted_by_gpu += patch.valid.empty() ? 0 : 1;
    recorded.update(picture.pixels, delivery->changes.all(), patch);
    FittedPicture expected(desktop.size());
    expected.update(picture.pixels, picture.pixels.bounds());
    ASSERT_TRUE(std::ranges::equal(recorded.frame().bytes(), expected.frame().bytes()));
  }
}

TEST(GpuWork, TheFirstPictureDoesNotWaitForTheShaders) {
  OffloadingDesktop desktop("dxgi");
  const auto source = desktop.open();
  next_grab(*source);
  EXPECT_EQ(desktop.machine.calls("CreateComputeShader"), 0);
}

TEST(GpuWork, OffMakesNoShader) {
  SimulatedDesktop desktop("dxgi");
  desktop.capture_options.gpu = GpuUse::kOff;
  Audience audience(desktop);
  for (int picture = 0; picture < 5; ++picture) ASSERT_TRUE(audience.sees_a_new_picture());
  EXPECT_EQ(desktop.machine.calls("CreateComputeShader"), 0);
  EXPECT_FALSE(audience.capture.gpu_stats().in_use);
}

TEST(GpuWork, TheSelfCheckNoticesEachBrokenShader) {
  for (const auto& [pass, problem] : {std::pair{kCompare, "wrong changes"},
                                      {kEncode, "wrong coded video"},
                                      {kPack, "wrong coded video"},
                                      {kYuv, "wrong YUV"}}) {
    SimulatedDesktop desktop("dxgi");
    desktop.machine.compute.broken_shader = pass;
    Audience audience(desktop);
    EXPECT_TRUE(audience.sees_the_cpu_take_over(problem)) << pass;
    EXPECT_EQ(audience.capture.gpu_stats().frames, 0);
  }
}

TEST(GpuWork, ALowFeatureLevelIsLoggedOnce) {
  SimulatedDesktop desktop("dxgi");
  desktop.machine.compute.feature_level = D3D_FEATURE_LEVEL_10_1;
  Audience audience(desktop);
  ASSERT_TRUE(audience.sees_the_cpu_take_over("feature level 11"));
  desktop.machine.lose_access();
  for (int picture = 0; picture < 3; ++picture) ASSERT_TRUE(audience.sees_a_new_picture());
  const std::string log = audience.log.text();
  EXPECT_TRUE(has(log, "on the CPU: the GPU is below"));
  EXPECT_EQ(log.find("on the CPU"), log.rfind("on the CPU"));
}

TEST(GpuWork, AnyCallCanFailInTheSelfCheck) {
  for (const char* call : {"CreateComputeShader", "CreateBuffer", "CreateUnorderedAccessView", "MapBuffer"}) {
    SimulatedDesktop desktop("dxgi");
    desktop.machine.fail(call, E_OUTOFMEMORY);
    Audience audience(desktop);
    EXPECT_TRUE(audience.sees_the_cpu_take_over("E_OUTOFMEMORY")) << call;
    EXPECT_EQ(desktop.machine.calls("DuplicateOutput"), 1) << call;
  }
}

TEST(GpuWork, AnyCallCanFailLaterUntilTheNextSource) {
  SimulatedDesktop desktop("dxgi");
  Audience audience(desktop);
  for (const char* call :
       {"CreateQuery", "CreateBuffer", "CreateUnorderedAccessView", "MapBuffer", "GetData"}) {
    ASSERT_TRUE(audience.sees_the_gpu_work()) << call;
    desktop.machine.change([&](sim::Machine& machine) {
      machine.fail(call, E_INVALIDARG, machine.kForever);
      machine.lose_access();
    });
    const int opened = desktop.machine.calls("DuplicateOutput");
    ASSERT_TRUE(audience.sees_the_cpu_take_over("E_INVALIDARG")) << call;
    EXPECT_LE(desktop.machine.calls("DuplicateOutput"), opened + 1) << call;
    desktop.machine.fail(call, S_OK);
    desktop.machine.lose_access();
  }
}

TEST(GpuWork, AGpuMayTakeAQuarterOfAFrame) {
  SimulatedDesktop desktop("dxgi", {{.area = kSmallScreen, .refresh_millihertz = 100'000}});
  desktop.machine.compute.time = 2400us;
  Audience audience(desktop);
  ASSERT_TRUE(audience.watches_until([](const GpuStats& gpu) { return gpu.frames > 40; }));
  const GpuStats gpu = audience.capture.gpu_stats();
  EXPECT_TRUE(gpu.in_use);
  EXPECT_NEAR(to_ms(gpu.time) / static_cast<double>(gpu.frames), 2.4, 0.5);
  desktop.machine.change([](sim::Machine& machine) { machine.compute.time = 2600us; });
  EXPECT_TRUE(audience.sees_the_cpu_take_over("takes 2.6 ms"));

  const int before_next_source = dispatches(desktop, kCompare);
  desktop.machine.lose_access();
  for (int picture = 0; picture < 5; ++picture) ASSERT_TRUE(audience.sees_a_new_picture());
  EXPECT_EQ(dispatches(desktop, kCompare), before_next_source);
}

TEST(GpuWork, AGpuThatIsResetTwiceGetsNoMoreShaders) {
  SimulatedDesktop desktop("dxgi");
  Audience audience(desktop);
  for (int reset = 0; reset < 2; ++reset) {
    ASSERT_TRUE(audience.sees_the_gpu_work());
    desktop.machine.remove_devices(DXGI_ERROR_DEVICE_HUNG);
  }
  const int shaders = desktop.machine.calls("CreateComputeShader");
  ASSERT_TRUE(audience.sees_the_cpu_take_over("reset twice"));
  for (int picture = 0; picture < 5; ++picture) ASSERT_TRUE(audience.sees_a_new_picture());
  EXPECT_EQ(desktop.machine.calls("CreateComputeShader"), shaders);
}

TEST(GpuWork, WindowsOwnSoftwareGpuGetsNoShaders) {
  SimulatedDesktop desktop("dxgi");
  desktop.machine.compute.basic_render_driver = true;
  EXPECT_TRUE(Audience(desktop).sees_the_cpu_take_over("emulated"));
  EXPECT_EQ(desktop.machine.calls("CreateComputeShader"), 0);
}

}  // namespace
}  // namespace framewire::test
