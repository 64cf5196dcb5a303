#include "server/web/posix/browser.hpp"

#include <gtest/gtest.h>

#include "feed/hub.hpp"
#include "framewire/server.hpp"
#include "rfb/extension_messages.hpp"
#include "rfb/server_messages.hpp"
#include "server/acceptor.hpp"
#include "support/canvas.hpp"
#include "support/images.hpp"

namespace framewire::test {
namespace {

using Json = Browser::Json;

const std::string kEnter = "\uE007";
const std::string kCanvasBox = "$('canvas').getBoundingClientRect()";

class BrowserTest : public testing::Test {
 protected:
  BrowserTest() { draw(text_image({640, 360}, 1)); }

  void draw(Image image) {
    picture = std::move(image);
    push(canvas, picture);
  }

  // On the same web port each time.
  void start() {
    server.reset();
    server.emplace(canvas, options);
    url = server->info().web_url;
    options.web_port = std::stoi(url.substr(url.rfind(':') + 1));
  }

  static bool reaches(Browser& browser, const std::string& state) {
    return browser.comes_true(fmt::format("document.body.dataset.state === '{}'", state));
  }

  void log_in(Browser& browser) {
    ASSERT_TRUE(reaches(browser, "password"));
    browser.type("#password", server->info().password + kEnter);
    ASSERT_TRUE(reaches(browser, "live"));
  }

  static Image shown(Browser& browser) {
    const Json answer = browser.value_of(R"(((canvas) => {
      if (!canvas?.width) return [1, 1, [0]];
      const {width, height} = canvas;
      const bytes = canvas.getContext('2d').getImageData(0, 0, width, height).data;
      const pixel = (_, i) => bytes[4 * i] << 16 | bytes[4 * i + 1] << 8 | bytes[4 * i + 2];
      return [width, height, JSON.stringify(Array.from({length: width * height}, pixel))];
    })($('canvas')))");
    Image image(Size{answer[0], answer[1]});
    if (!answer[2].is_string()) return image;
    const Json pixels = Json::parse(answer[2].get<std::string>());
    auto next = pixels.begin();
    for (int y = 0; y < image.size().height; ++y) {
      for (int x = 0; x < image.size().width; ++x) image.view().row(y)[x] = *next++;
    }
    return image;
  }

  testing::AssertionResult ends_exact(Browser& browser) {
    auto result = testing::AssertionFailure();
    wait_until(
        [&] { return static_cast<bool>(result = same_pixels(shown(browser).view(), picture.view())); });
    return result;
  }

  TempFolder home;
  ScopedVariable config_folder{"XDG_CONFIG_HOME", home.path()};
  Image picture;
  Canvas canvas;
  ServerOptions options{.listen = "127.0.0.1:0", .web_port = 0};
  std::optional<Server> server;
  std::string url;
};

TEST_F(BrowserTest, LogsInAndFollowsChangesResizesAndRestarts) {
  options.password = "pä55 密码 <b>";
  start();
  Browser browser;
  browser.open("http" + url.substr(url.find(':')));
  ASSERT_TRUE(reaches(browser, "password"));
  EXPECT_EQ(browser.value_of("location.href"), url);
  log_in(browser);
  EXPECT_TRUE(ends_exact(browser));
  draw(photo_image({640, 360}, 2));
  EXPECT_TRUE(ends_exact(browser));
  draw(photo_image({333, 501}, 3));
  EXPECT_TRUE(ends_exact(browser));
  EXPECT_TRUE(browser.comes_true("$('#status').textContent.startsWith('333 × 501')"));
  EXPECT_EQ(browser.errors(), Json::array());

  server.reset();
  ASSERT_TRUE(reaches(browser, "ended"));
  EXPECT_TRUE(browser.comes_true("!$('canvas')"));
  draw(text_image({400, 300}, 4));
  start();
  ASSERT_TRUE(reaches(browser, "live"));
  EXPECT_TRUE(ends_exact(browser));

  options.password = "another";
  start();
  ASSERT_TRUE(reaches(browser, "password"));
  EXPECT_EQ(browser.value_of("$('#problem').textContent"), "Wrong password.");
  log_in(browser);
  EXPECT_TRUE(ends_exact(browser));
}

TEST_F(BrowserTest, ShowsWhyThePictureIsNotLiveAlsoAtTheVncPort) {
  options.insecure = true;
  const Status locked{Status::State::kPaused, "dxgi", "advice", ErrorCode::kScreenLocked};
  hub_of(canvas)->set_status(locked);
  start();
  Browser browser;
  // A request that a busy machine sends too late is taken for a viewer's silence.
  ASSERT_TRUE(wait_until([&] {
    browser.open("http://" + server->info().address);
    return browser.value_of("document.title") == "framewire";
  }));
  for (int round = 0; round < 2; ++round) {
    ASSERT_TRUE(reaches(browser, "paused"));
    EXPECT_EQ(browser.value_of("$('#status').textContent"), "Paused: the screen is locked");
    hub_of(canvas)->set_status({Status::State::kRunning});
    ASSERT_TRUE(reaches(browser, "live"));
    EXPECT_TRUE(ends_exact(browser));
    hub_of(canvas)->set_status(locked);
  }
  hub_of(canvas)->set_status({Status::State::kEnded, "x11", "closed", ErrorCode::kShareEnded});
  ASSERT_TRUE(reaches(browser, "ended"));
  EXPECT_EQ(browser.value_of("getComputedStyle($('#screen')).visibility"), "hidden");
}

TEST_F(BrowserTest, NoticesAServerThatFallsSilentAndComesAgain) {
  std::atomic<int> visits = 0;
  const Acceptor mute({.listen = "127.0.0.1:0", .web_port = 0, .insecure = true},
                      [&](net::Connection& viewer) {
                        ++visits;
                        ByteWriter out;
                        rfb::write_server_init({64, 64}, "mute", out);
                        rfb::write_extension(rfb::Hello{}, out);
                        viewer.write(out.span());
                        for (std::array<std::uint8_t, 256> ignored{};;) viewer.read_some(ignored, kNever);
                      });
  Browser browser;
  browser.open(mute.info().web_url);
  EXPECT_TRUE(browser.comes_true("$('#notice').textContent === 'The server is silent.'"));
  EXPECT_TRUE(wait_until([&] { return visits > 1; }));
}

TEST_F(BrowserTest, WithoutAPasswordItOpensAtOnceAndItsButtonsWork) {
  options.insecure = true;
  options.max_viewers = 1;
  start();
  auto first = net::connect(net::parse_address(server->info().address));
  net::HandshakeIo viewer(*first);
  viewer.send(ByteWriter().text("RFB 003.008\n").u8(1).u8(1));
  ASSERT_TRUE(wait_until([&] { return server->stats().viewers == 1; }));

  Browser browser;
  browser.open(url);
  EXPECT_TRUE(browser.comes_true("$('#notice').textContent.includes('all the viewers')"));
  first.reset();
  ASSERT_TRUE(reaches(browser, "live"));
  EXPECT_TRUE(ends_exact(browser));
  EXPECT_TRUE(browser.comes_true("$('#status').textContent.includes('not encrypted')"));
  EXPECT_TRUE(browser.comes_true(kCanvasBox + ".width === innerWidth"));
  browser.click("#actual");
  EXPECT_TRUE(browser.comes_true(kCanvasBox + ".width === 640"));
  browser.click("#fit");
  browser.click("#fullscreen");
  EXPECT_TRUE(
      browser.comes_true("!!document.fullscreenElement && " + kCanvasBox + ".height === innerHeight"));
}

TEST_F(BrowserTest, ReloadsIfAModuleDoesNotArrive) {
  start();
  Browser browser;
  browser.block({"*/websock.js"});
  browser.open(url);
  ASSERT_TRUE(browser.comes_true("$('#status')?.textContent === 'Reloading…'"));
  browser.block({});
  EXPECT_TRUE(browser.comes_true("document.body?.dataset.state === 'password'"));
}

TEST_F(BrowserTest, FitsAPhone) {
  start();
  Browser browser(
      Json{{"deviceMetrics", {{"width", 320}, {"height", 568}, {"pixelRatio", 4}, {"touch", true}}}});
  const std::string all_in_view =
      R"([...document.querySelectorAll('#card, input, button, canvas')].every((part) => {
    const box = part.getBoundingClientRect();
    return box.left >= 0 && box.top >= 0 && box.right <= 320 && box.bottom <= 568;
  }))";
  browser.open(url);
  ASSERT_TRUE(reaches(browser, "password"));
  EXPECT_TRUE(browser.comes_true(all_in_view));
  log_in(browser);
  EXPECT_TRUE(ends_exact(browser));
  EXPECT_TRUE(browser.comes_true(all_in_view));
  browser.click("#actual");
  EXPECT_TRUE(browser.comes_true(kCanvasBox + ".width === 640 / 4"));
}

}  // namespace
}  // namespace framewire::test
