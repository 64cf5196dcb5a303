#include <span>

#include "image/cursor.hpp"
#include "platform/windows/common/pointer.hpp"
#include "platform/windows/fixture.hpp"

namespace framewire::test {
namespace {

constexpr Pixel kGrey = 0x404040;

// Four columns, with (AND, XOR) 00, 01, 10 and 11, in rows of four bytes.
sim::PointerShape monochrome_shape() {
  return {{DXGI_OUTDUPL_POINTER_SHAPE_TYPE_MONOCHROME, 4, 4, 4, {1, 1}},
          {0x30, 0, 0, 0, 0x30, 0, 0, 0, 0x50, 0, 0, 0, 0x50, 0, 0, 0}};
}

sim::PointerShape colour_shape(UINT type, const std::vector<Pixel>& row) {
  const auto* bytes = reinterpret_cast<const std::uint8_t*>(row.data());
  return {{type, UINT(row.size()), 1, UINT(row.size() * 4), {}}, {bytes, bytes + row.size() * 4}};
}

std::vector<Pixel> first_row_on_grey(const sim::PointerShape& given) {
  const auto shape = win32::decode_pointer(given.info, given.bytes);
  Image screen = solid_image(shape->size, kGrey);
  paint_cursor({shape}, screen.view());
  std::vector<Pixel> row;
  for (const Pixel pixel : std::span(screen.view().row(0), shape->size.width))
    row.push_back(pixel & kColourMask);
  return row;
}

TEST(PointerShapes, AllThreeKindsPaintAsWindowsPaintsThem) {
  using testing::ElementsAre;
  EXPECT_THAT(first_row_on_grey(monochrome_shape()), ElementsAre(0, 0xffffff, kGrey, 0xbfbfbf));
  EXPECT_THAT(first_row_on_grey(colour_shape(DXGI_OUTDUPL_POINTER_SHAPE_TYPE_MASKED_COLOR,
                                             {0x00112233, 0xff000000, 0xffff0000})),
              ElementsAre(0x112233, kGrey, 0xbf4040));
  EXPECT_THAT(first_row_on_grey(
                  colour_shape(DXGI_OUTDUPL_POINTER_SHAPE_TYPE_COLOR, {0xff112233, 0x00ffffff, 0x80c00000})),
              ElementsAre(0x112233, kGrey, 0x802020));
}

TEST(PointerShapes, OnesThatDoNotFitTheirBytesAreHidden) {
  const sim::PointerShape good = colour_shape(DXGI_OUTDUPL_POINTER_SHAPE_TYPE_COLOR, {1, 2});
  for (const DXGI_OUTDUPL_POINTER_SHAPE_INFO info : {DXGI_OUTDUPL_POINTER_SHAPE_INFO{2, 3, 1, 8},
                                                     {2, 2, 2, 8},
                                                     {2, 0, 0, 0},
                                                     {1, 65, 1, 8},
                                                     {9, 2, 1, 8}}) {
    EXPECT_FALSE(win32::decode_pointer(info, good.bytes));
  }
}

TEST(Duplication, EveryRotationGivesUprightPixelsDamageMovesAndPointer) {
  for (const Rotation rotation : {Rotation::kNone, Rotation::k90, Rotation::k180, Rotation::k270}) {
    SCOPED_TRACE(static_cast<int>(rotation));
    SimulatedDesktop desktop("dxgi", {{{0, 0, 108, 192}, rotation}});
    desktop.capture_options.cursor = CursorMode::kSeparate;
    desktop.machine.move_pointer(Point{10, 20}, monochrome_shape());
    const auto source = desktop.open();
    EXPECT_TRUE(same_pixels(next_grab(*source).pixels, desktop.picture.view()));

    desktop.paint({103, 0, 5, 10});
    Grab grab = next_grab(*source);
    EXPECT_EQ(grab.damage, Region(Rect{103, 0, 5, 10}));
    EXPECT_EQ(grab.cursor.position, (Point{10, 20}));

    const Move move{{10, 50}, {13, 30, 40, 60}};
    const Move nowhere{{70, 100}, {70, 100, 20, 20}};
    move_pixels(desktop.picture.view(), move.from, move.to);
    desktop.machine.show(desktop.picture.view(), {}, {move, nowhere});
    grab = next_grab(*source);
    EXPECT_EQ(grab.damage, Region(move.to));
    EXPECT_THAT(grab.move_hints, testing::ElementsAre(Point{3, -20}));
    EXPECT_TRUE(same_pixels(grab.pixels, desktop.picture.view()));
  }
}

// The simulation turns its textures with the product's own function, so this pins that to the known formula.
TEST(Duplication, Rotate90MeansWhatWindowsMeans) {
  EXPECT_EQ(rotated(Rect{0, 0, 100, 50}, {1920, 1080}, Rotation::k90), rect_between(1030, 0, 1080, 100));
}

TEST(Duplication, ConformsRotatedInSystemMemory) {
  SimulatedDesktop desktop("dxgi",
                           {{.area = kSmallScreen, .rotation = Rotation::k270, .system_memory = true}});
  check_conformance(desktop);
}

TEST(Duplication, WideGamutSdrIsNotDimmed) {
  SimulatedDesktop desktop("dxgi", {{.area = kSmallScreen, .wide_gamut = true}});
  desktop.rig_traits.tolerance = 1;
  desktop.follow();
}

TEST(Duplication, ThePointerMovesOverOneGdiPictureWhileTheMonitorIsSilent) {
  SimulatedDesktop desktop("dxgi", {{kSmallScreen}}, {.first_frame = false});
  desktop.capture_options.cursor = CursorMode::kSeparate;
  desktop.machine.move_pointer(Point{1, 2}, monochrome_shape());
  const auto source = desktop.open();
  // Not the black texture that comes with a frame of the pointer alone.
  EXPECT_TRUE(same_pixels(next_grab(*source).pixels, desktop.picture.view()));
  desktop.machine.move_pointer(Point{30, 40});
  EXPECT_EQ(next_grab(*source).cursor.position, (Point{30, 40}));
  desktop.paint({5, 5, 1, 1});
  EXPECT_TRUE(same_pixels(next_grab(*source).pixels, desktop.picture.view()));
  EXPECT_EQ(desktop.machine.calls("BitBlt"), 1);
}

TEST(Duplication, PublishesADesktopThatIsReallyBlack) {
  SimulatedDesktop desktop("dxgi");
  desktop.picture = solid_image(desktop.size(), 0);
  desktop.show(desktop.picture.view(), kSmallScreen);
  desktop.follow();
}

TEST(Duplication, ASilentMonitorDoesNotHoldUpTheOthers) {
  for (const int adapter : {0, 1}) {
    SimulatedDesktop desktop("dxgi", {{kSmallScreen}, {.area = {200, 0, 80, 120}, .adapter = adapter}},
                             {.first_frame = false});
    desktop.capture_options.monitor = "all";
    Follower follower = desktop.follow();
    desktop.paint({0, 0, 9, 9});
    EXPECT_TRUE(follower.reaches(desktop.picture.view()));
  }
}

TEST(Duplication, FailedRectangleCallsMeanThatAllChanged) {
  SimulatedDesktop desktop("dxgi");
  Follower follower = desktop.follow();
  for (const char* call : {"GetFrameMoveRects", "GetFrameDirtyRects"}) {
    follower.take_damage();
    desktop.machine.fail(call, DXGI_ERROR_INVALID_CALL);
    desktop.paint({1, 1, 2, 2});
    EXPECT_TRUE(follower.reaches(desktop.picture.view()));
    EXPECT_EQ(follower.take_damage(), Region(kSmallScreen));
  }
}

TEST(Duplication, APointerAloneGivesTheSamePictureAndRebuildsNothing) {
  SimulatedDesktop desktop("dxgi", {{.area = kSmallScreen, .sdr_white_level = 2500}});
  desktop.capture_options.cursor = CursorMode::kPainted;
  desktop.rig_traits.tolerance = 1;
  Follower follower = desktop.follow();
  follower.take_damage();
  desktop.machine.move_pointer(Point{30, 30}, monochrome_shape());
  for (const Point corner : {Point{40, 50}, Point{-2, -1}}) {
    desktop.machine.move_pointer(corner);
    ASSERT_TRUE(follower.step_until([&] { return follower.cursor().position == corner; }));
    EXPECT_EQ(follower.cursor().shape->size, (Size{4, 2}));
  }
  desktop.machine.move_pointer(std::nullopt);
  EXPECT_TRUE(follower.step_until([&] { return !follower.cursor().shape; }));
  EXPECT_TRUE(follower.take_damage().empty());
  EXPECT_EQ(desktop.machine.calls("DuplicateOutput"), 1);
}

TEST(Duplication, ThePointerKeepsItsShapeAcrossMonitors) {
  for (const int adapter : {0, 1}) {
    SimulatedDesktop desktop("dxgi", {{kSmallScreen}, {.area = {-80, 0, 80, 120}, .adapter = adapter}});
    desktop.capture_options.monitor = "all";
    desktop.capture_options.cursor = CursorMode::kSeparate;
    Follower follower = desktop.follow();
    desktop.machine.move_pointer(Point{50, 5}, monochrome_shape());
    for (const Point corner : {Point{50, 5}, Point{-50, 6}, Point{60, 7}}) {
      desktop.machine.move_pointer(corner);
      ASSERT_TRUE(follower.step_until([&] { return follower.cursor().position == corner + Point{80, 0}; }));
      ASSERT_TRUE(follower.settles());
      EXPECT_TRUE(follower.cursor().shape);
    }
  }
}

TEST(Duplication, APointerThatArrivesWithNoShapeHasTheSystems) {
  SimulatedDesktop desktop("dxgi");
  desktop.capture_options.cursor = CursorMode::kSeparate;
  desktop.machine.user32_pointer = {sizeof(CURSORINFO), CURSOR_SHOWING, LoadCursorW(nullptr, IDC_ARROW)};
  Follower follower = desktop.follow();
  desktop.machine.move_pointer(Point{500, 5}, monochrome_shape());
  desktop.machine.move_pointer(Point{50, 5});
  ASSERT_TRUE(follower.step_until([&] { return follower.cursor().position == Point{50, 5}; }));
  EXPECT_TRUE(follower.cursor().shape);
}

TEST(Duplication, SaysOnceThatProtectedVideoIsBlack) {
  SimulatedDesktop desktop("dxgi", {{kSmallScreen}}, {.protected_content = true});
  std::vector<std::string> lines;
  const Log log([&](LogLevel, std::string_view line) { lines.emplace_back(line); });
  const auto source = desktop.backend().open({desktop.options(), log});
  for (int frame = 0; frame < 3; ++frame, desktop.paint_somewhere()) next_grab(*source);
  EXPECT_THAT(lines, testing::ElementsAre(HasSubstr("protected video")));
}

TEST(Duplication, EachRefusalHasItsNameAndKindAndCostsNoNewDevice) {
  SimulatedDesktop desktop("dxgi");
  for (const auto& [result, kind, text] :
       {std::tuple{E_ACCESSDENIED, Kind::kPaused, "E_ACCESSDENIED (0x80070005): the screen is locked"},
        {DXGI_ERROR_SESSION_DISCONNECTED, Kind::kPaused, "DXGI_ERROR_SESSION_DISCONNECTED"},
        {DXGI_ERROR_NOT_CURRENTLY_AVAILABLE, Kind::kUnavailable, "DXGI_ERROR_NOT_CURRENTLY_AVAILABLE"},
        {E_NOTIMPL, Kind::kUnavailable, "E_NOTIMPL"},
        {DXGI_ERROR_UNSUPPORTED, Kind::kLost, "DXGI_ERROR_UNSUPPORTED"},
        {DXGI_ERROR_ACCESS_LOST, Kind::kLost, "DXGI_ERROR_ACCESS_LOST"},
        {DXGI_ERROR_DEVICE_REMOVED, Kind::kLost, "DXGI_ERROR_DEVICE_REMOVED"},
        {E_OUTOFMEMORY, Kind::kLost, "E_OUTOFMEMORY"},
        {HRESULT(0x8badf00d), Kind::kLost, "an unexpected result (0x8BADF00D)"}}) {
    desktop.machine.fail("DuplicateOutput", result);
    EXPECT_TRUE(fails_with(kind, text, [&] { desktop.open(); }));
  }
  EXPECT_EQ(desktop.machine.calls("D3D11CreateDevice"), 1);
}

TEST(Duplication, IsListedAsUsableOnlyWhereItCanDuplicate) {
  SimulatedDesktop desktop("dxgi");
  const auto source = desktop.open();
  EXPECT_EQ(backend_named("dxgi")->monitors().size(), 1);
  desktop.machine.fail("DuplicateOutput", DXGI_ERROR_UNSUPPORTED);
  EXPECT_TRUE(fails_with(Kind::kLost, "two GPUs", [&] { desktop.backend().monitors(); }));
}

}  // namespace
}  // namespace framewire::test
