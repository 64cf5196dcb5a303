// Real viewers, judged by their pixels.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <thread>

#include "framewire/capture.hpp"
#include "rfb/stage.hpp"
#include "rfb/viewers/libvnc_viewer.hpp"
#include "support/posix/xvfb.hpp"
#include "support/random_desktop.hpp"

namespace framewire::test {
namespace {

constexpr Size kLargest{600, 440};

// TigerVNC's viewer on an X server of its own.
class TigerViewer {
 public:
  TigerViewer(const net::Address& server, std::vector<std::string> command, Variables variables = {}) {
    command.insert(command.begin(),
                   {"xtigervncviewer", "-AutoSelect=0", "-ViewOnly", "-MenuKey=", "-RemoteResize=0",
                    "-AlertOnFatalError=0", fmt::format("-geometry=+{}+{}", kCorner.x, kCorner.y)});
    command.push_back(fmt::format("{}::{}", server.host, server.port));
    variables.merge(screen_.variables());
    variables["HOME"] = home_.path().string();
    process_.emplace(command, variables);
  }

  // What its window shows, if that has this size.
  Image picture(Size size) {
    if (auto newer = reader_.next(frame_ ? 0s : 30s)) frame_ = std::move(newer);
    return copy_of(view_of(frame_.value()).crop(rect_at(kCorner, size)));
  }
  std::string output() const { return process_->err(); }

 private:
  // It keeps room for a title bar even with no window manager.
  static constexpr Point kCorner{40, 40};

  TempFolder home_;
  Xvfb screen_{{800, 600}};
  ScopedVariable display_{"DISPLAY", screen_.display()};
  Capture capture_{{.backend = "x11", .cursor = CursorMode::kHidden}};
  FrameReader reader_{capture_};
  std::optional<Frame> frame_;
  std::optional<Process> process_;
};

testing::AssertionResult ends_as(const std::function<Image()>& look, ImageView expected, int tolerance = 0) {
  testing::AssertionResult result = testing::AssertionSuccess();
  wait_until([&] { return static_cast<bool>(result = same_pixels(look().view(), expected, tolerance)); });
  return result;
}

// Plays motion and resizes. At each rest the viewer must come to show all that its format can.
void expect_to_follow(Stage& stage, RandomDesktop& desktop, const std::function<Image()>& look,
                      const rfb::PixelFormat& format = {}, int tolerance = 0) {
  for (int round = 0; round < 6; ++round) {
    ASSERT_TRUE(ends_as(look, as_seen(desktop.view(), format).view(), tolerance)) << "round " << round;
    if (round % 2 == 1) desktop.resize();
    for (int frame = 0; frame < 12; ++frame) {
      desktop.change();
      stage.show(desktop.view());
      std::this_thread::sleep_for(5ms);
      look();
    }
  }
  ASSERT_TRUE(ends_as(look, as_seen(desktop.view(), format).view(), tolerance));
}

class RealViewer : public testing::TestWithParam<std::string> {
 protected:
  RandomDesktop desktop{7, kLargest};
  Stage stage{desktop.view()};
};

TEST_P(RealViewer, TigerVncEndsExact) {
  TigerViewer tiger(stage.address(), {"-PreferredEncoding=" + GetParam(), "-QualityLevel=8"});
  expect_to_follow(stage, desktop, [&] { return tiger.picture(desktop.view().size); });
  EXPECT_FALSE(HasFailure()) << tiger.output();
}

TEST_P(RealViewer, TigerVncShowsFewColours) {
  TigerViewer tiger(stage.address(),
                    {"-PreferredEncoding=" + GetParam(), "-FullColor=0", "-LowColorLevel=2"});
  // It rounds down where the test rounds to the nearest.
  expect_to_follow(
      stage, desktop, [&] { return tiger.picture(desktop.view().size); },
      {8, 8, false, {{{7, 5}, {7, 2}, {3, 0}}}}, 1);
  EXPECT_FALSE(HasFailure()) << tiger.output();
}

TEST_P(RealViewer, LibvncclientEndsExactInEachFormat) {
  const rfb::PixelFormat formats[] = {
      {},
      {32, 24, false, {{{255, 8}, {255, 16}, {255, 24}}}},
      {32, 32, false, {{{255, 0}, {255, 8}, {255, 16}}}},
      {16, 16, false, {{{31, 11}, {63, 5}, {31, 0}}}},
      {8, 8, false, {{{7, 0}, {7, 3}, {3, 6}}}},
  };
  for (const rfb::PixelFormat& format : formats) {
    SCOPED_TRACE(&format - formats);
    LibvncViewer viewer(stage.address(), GetParam() + " copyrect", format);
    expect_to_follow(
        stage, desktop, [&] { return viewer.catch_up(), viewer.picture(); }, format);
    EXPECT_GT(viewer.copies(), 0);
  }
}

TEST_P(RealViewer, ALibvncclientLoopGetsAPictureThatFitsItsBuffer) {
  const Image picture = solid_image({32, 24}, 0x336699);
  for (const bool control : {false, true}) {
    const Stage still(picture.view(), {.insecure = true, .control = control});
    LibvncViewer viewer(still.address(), GetParam());
    // Sooner than the server's keep-alive would wake the loop.
    EXPECT_TRUE(wait_until(
        [&] {
          viewer.handle_next_from_socket();
          return static_cast<bool>(same_pixels(viewer.picture().view(), picture.view()));
        },
        15s));
  }
}

INSTANTIATE_TEST_SUITE_P(, RealViewer, testing::Values("raw", "tight", "zrle"),
                         [](const auto& each) { return each.param; });

TEST(RealViewers, ShowJpegWhileAPhotoMovesAndOutliveOneThatCannotResize) {
  const std::array photos{photo_image(kLargest, 1), photo_image(kLargest, 2)};
  Stage stage(photos[0].view());
  TigerViewer tiger(stage.address(), {"-PreferredEncoding=Tight", "-QualityLevel=8"});
  LibvncViewer libvnc(stage.address(), "tight copyrect");
  Size size = kLargest;
  const std::function<Image()> looks[] = {[&] { return tiger.picture(size); },
                                          [&] { return libvnc.catch_up(), libvnc.picture(); }};
  for (const auto& look : looks) {
    std::size_t shown = 0;
    EXPECT_TRUE(wait_until([&] {
      stage.show(photos.at(++shown % 2).view());
      const Image seen = look();
      // Near a photo, but not equal to it even in part.
      return std::ranges::any_of(photos, [&](const Image& photo) {
        const double db = psnr_db(seen.view(), photo.view());
        return db > 33 && db < 50;
      });
    }));
  }

  Visitor rigid(stage, {{rfb::Encoding::kTight}});
  rigid.viewer.poll(false);
  size = {333, 222};
  const ImageView smaller = photos[0].view().crop(rect_of(size));
  stage.show(smaller);
  EXPECT_THROW(rigid.viewer.poll(), net::ConnectionClosed);
  EXPECT_TRUE(stage.logs("this viewer cannot resize"));
  for (const auto& look : looks) EXPECT_TRUE(ends_as(look, smaller));
}

TEST(RealViewers, TigerVncLogsInThroughTls) {
  const TempFolder folder;
  const std::string certificate = (folder / "certificate.pem").string();
  const std::string key = (folder / "key.pem").string();
  // With no one to ask, the viewer takes only a certificate that it was given and that names the host.
  const Outcome made = run({"openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256",
                            "-nodes", "-subj", "/CN=127.0.0.1", "-addext", "subjectAltName=IP:127.0.0.1",
                            "-out", certificate, "-keyout", key});
  ASSERT_EQ(made.exit_code, 0) << made.err;

  RandomDesktop desktop(8, kLargest);
  Stage stage(desktop.view(), {.password = "open sesame", .certificate_file = certificate, .key_file = key});
  TigerViewer tiger(stage.address(), {"-SecurityTypes=X509Plain", "-X509CA=" + certificate},
                    {{"VNC_USERNAME", "anyone"}, {"VNC_PASSWORD", "open sesame"}});
  expect_to_follow(stage, desktop, [&] { return tiger.picture(desktop.view().size); });
  EXPECT_FALSE(HasFailure()) << tiger.output();
}

TEST(RealViewers, GvnccaptureSavesAnExactPicture) {
  Image picture = text_image({800, 600}, 1);
  copy_pixels(photo_image({500, 400}, 2).view(), picture.view().crop({150, 100, 500, 400}));
  const Stage stage(picture.view());
  const TempFolder folder;
  const std::string display = fmt::format("127.0.0.1:{}", stage.address().port - rfb::kDefaultPort);
  const Outcome saved = run({"gvnccapture", display, (folder / "a.png").string()});
  ASSERT_EQ(saved.exit_code, 0) << saved.err;
  const Outcome plain =
      run({"ffmpeg", "-i", (folder / "a.png").string(), "-f", "rawvideo", "-pix_fmt", "bgr0", "-"});
  ASSERT_EQ(plain.out.size(), area(picture.size()) * sizeof(Pixel)) << plain.err;
  EXPECT_TRUE(
      same_pixels({reinterpret_cast<const Pixel*>(plain.out.data()), 800, picture.size()}, picture.view()));
}

TEST(RealViewers, CanCheckTheMadeCertificate) {
  const TempFolder home;
  const ScopedVariable config{"XDG_CONFIG_HOME", home.path()};
  const Image picture = text_image({300, 200}, 1);
  const Stage stage(picture.view(), {});
  const ServerInfo info = stage.server().info();
  const std::string file = stage.server().info().certificate_file;
  const auto openssl_says = [&](const std::string& command) { return run({"sh", "-c", command, file}).out; };
  EXPECT_EQ(openssl_says(R"(openssl x509 -in "$0" -pubkey -noout | openssl pkey -pubin -outform der |
                            openssl dgst -sha256 -binary | openssl base64)"),
            stage.server().info().key_pin + '\n');
  EXPECT_TRUE(
      has(openssl_says(R"(openssl x509 -in "$0" -noout -checkhost "$(uname -n | cut -d. -f1).local")"),
          "does match"));
  EXPECT_TRUE(has(openssl_says(R"(openssl x509 -in "$0" -noout -checkend $((823 * 86400)))"), "will expire"));

  TigerViewer tiger(stage.address(), {"-SecurityTypes=X509Plain", "-X509CA=" + file},
                    {{"VNC_USERNAME", "anyone"}, {"VNC_PASSWORD", info.password}});
  EXPECT_TRUE(ends_as([&] { return tiger.picture(picture.size()); }, picture.view())) << tiger.output();
}

}  // namespace
}  // namespace framewire::test
