#include "feed/hub.hpp"
#include "rfb/extension_messages.hpp"
#include "rfb/server_messages.hpp"
#include "server/acceptor.hpp"
#include "server/web/posix/page_fixture.hpp"
#include "support/messages.hpp"
#include "support/random_desktop.hpp"

namespace framewire::test {
namespace {

TEST_F(BrowserTest, LogsInAndFollowsChangesResizesAndRestarts) {
  options.password = "pä55 密码 <b>";
  start();
  Browser browser;
  browser.open("http" + url.substr(url.find(':')));
  ASSERT_TRUE(reaches(browser, "password"));
  EXPECT_EQ(browser.value_of("location.href"), url);
  browser.click("#reveal");
  log_in(browser);
  EXPECT_EQ(browser.value_of("$('#password').type"), "password");
  EXPECT_TRUE(browser.comes_true("$('#readout').textContent.includes('fps')"));
  EXPECT_TRUE(ends_exact(browser));
  draw(photo_image({640, 360}, 2));
  EXPECT_TRUE(ends_exact(browser));
  draw(photo_image({333, 501}, 3));
  EXPECT_TRUE(ends_exact(browser));
  EXPECT_TRUE(browser.comes_true("$('#status').textContent.startsWith('333 × 501')"));
  EXPECT_EQ(browser.errors(), Json::array());

  server.reset();
  ASSERT_TRUE(reaches(browser, "ended"));
  EXPECT_EQ(browser.value_of("getComputedStyle($('canvas')).visibility"), "hidden");
  draw(text_image({400, 300}, 4));
  start();
  ASSERT_TRUE(reaches(browser, "live"));
  EXPECT_TRUE(ends_exact(browser));

  options.password = "another";
  start();
  ASSERT_TRUE(reaches(browser, "password"));
  EXPECT_EQ(browser.value_of("$('#problem').textContent"), "The server has a new password.");
  log_in(browser);
  EXPECT_TRUE(ends_exact(browser));
}

TEST_F(BrowserTest, AsksToJoinThenForControlAndIsSentAway) {
  options.control = true;
  hub_of(canvas)->input().set_status({.offered = true});
  start();
  Browser browser;
  browser.open(url);
  const auto ask = [&] {
    EXPECT_TRUE(reaches(browser, "password"));
    browser.type("#name", "<b>Zoë</b>" + kEnter);
    EXPECT_TRUE(reaches(browser, "asking"));
    RequestInfo asked = request();
    EXPECT_EQ(browser.value_of("$('#code').textContent"), asked.code);
    return asked;
  };
  EXPECT_EQ(ask().name, "<b>Zoë</b>");
  browser.click("#cancel");
  EXPECT_TRUE(wait_until([&] { return server->access_list().requests.empty(); }));
  server->kick(ask().id);
  EXPECT_TRUE(browser.comes_true("$('#problem').textContent === 'The host said no.'"));
  server->allow(ask().id);
  EXPECT_TRUE(ends_exact(browser));

  browser.open(url);
  ASSERT_TRUE(reaches(browser, "live"));
  ASSERT_TRUE(browser.comes_true("!$('#ask-for-control').hidden"));
  browser.click("#ask-for-control");
  const RequestInfo asked = request();
  EXPECT_TRUE(browser.comes_true(fmt::format("$('#status').textContent.includes('{}')", asked.code)));
  server->allow(asked.id, {.control = true});
  EXPECT_TRUE(browser.comes_true("$('#status').textContent.includes('in control')"));

  server->kick("<b>Zoë</b>");
  EXPECT_TRUE(browser.comes_true("$('#problem').textContent === 'The host has sent you away.'"));
  EXPECT_EQ(browser.value_of("getComputedStyle($('canvas')).visibility"), "hidden");
  EXPECT_EQ(browser.errors(), Json::array());
}

TEST_F(BrowserTest, AJoinLinkLastsOneRunAndARememberedKioskComesBack) {
  start();
  const std::string link = server->info().join_link;
  Browser browser;
  browser.open(link + "&bare");
  ASSERT_TRUE(reaches(browser, "live"));
  EXPECT_EQ(browser.value_of("location.href"), url + "#bare");
  EXPECT_EQ(browser.value_of("($('#actual').click(), [$('canvas').offsetLeft, $('canvas').offsetTop])"),
            Json::array({0, 0}));
  const Json first_token = browser.value_of("localStorage['framewire-token']");

  browser.open("about:blank");
  start();
  browser.open(link + "&bare");
  ASSERT_TRUE(browser.comes_true("$('#problem').textContent === 'This link is no longer valid.'"));
  browser.click("#remember");
  browser.click("#ask");
  EXPECT_TRUE(request().wants_pairing);
  server->allow(request().id, {.remember = true});
  ASSERT_TRUE(reaches(browser, "live"));
  EXPECT_NE(browser.value_of("localStorage['framewire-token']"), first_token);
  EXPECT_FALSE(has(read_file(home / "framewire/devices"),
                   browser.value_of("localStorage['framewire-token']").get<std::string>()));

  draw(text_image({400, 300}, 4));
  start();
  EXPECT_TRUE(ends_exact(browser));
  browser.open("about:blank");
  start();
  browser.open(link + "&bare");
  EXPECT_TRUE(ends_exact(browser));
  forget_device(paired_devices().at(0).id);
  EXPECT_TRUE(reaches(browser, "password"));
}

TEST_F(BrowserTest, AKnownWatcherCanStillGiveTheControlPassword) {
  options.control = options.keep_password = true;
  options.takes_requests = false;
  hub_of(canvas)->input().set_status({.offered = true});
  start();
  Browser browser;
  browser.open(url);
  log_in(browser);
  EXPECT_EQ(browser.value_of("$('#request').hidden"), true);
  browser.click("#log-in-again");
  ASSERT_TRUE(reaches(browser, "password"));
  browser.type("#password", server->info().control_password + kEnter);
  EXPECT_TRUE(browser.comes_true("$('#status').textContent.includes('in control')"));
}

TEST_F(BrowserTest, ShowsWhyThePictureIsNotLive) {
  options.insecure = true;
  const Status locked{Status::State::kPaused, "dxgi", "advice", ErrorCode::kScreenLocked};
  hub_of(canvas)->set_status(locked);
  start();
  Browser browser;
  browser.open(server->info().web_url);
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
  EXPECT_EQ(browser.value_of("getComputedStyle($('canvas')).visibility"), "hidden");
}

// The worker's timers are out of a test's reach. web/test pins their lengths on a fake clock.
TEST_F(BrowserTest, NoticesInRealTimeAServerThatFallsSilentAndComesAgain) {
  std::atomic<int> visits = 0;
  const Acceptor mute({.listen = "127.0.0.1:0", .web_port = 0, .insecure = true},
                      [&](net::Connection& viewer, access::Seat&) {
                        ++visits;
                        ByteWriter out;
                        rfb::write_server_init({64, 64}, "mute", out);
                        rfb::write_extension(rfb::Hello{}, out);
                        rfb::write_update_header(0, out);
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
  browser.hold_timers(kLongTimerMs);
  browser.open(url);
  EXPECT_TRUE(browser.comes_true("$('#status').textContent === 'Waiting for a free place…'"));
  first.reset();
  ASSERT_TRUE(reaches(browser, "live"));
  EXPECT_TRUE(ends_exact(browser));
  EXPECT_TRUE(browser.comes_true("$('#status').textContent.includes('not encrypted')"));
  EXPECT_TRUE(browser.comes_true(kCanvasBox + ".height === $('#stage').clientHeight"));
  browser.click("#actual");
  EXPECT_TRUE(browser.comes_true(kCanvasBox + ".width === 640"));
  browser.click("#fit");
  browser.click("#fullscreen");
  EXPECT_TRUE(browser.comes_true("!!document.fullscreenElement && " + kCanvasBox + ".width === innerWidth"));
  const std::string controls_are_in_view = "$('footer').getBoundingClientRect().top < innerHeight";
  ASSERT_TRUE(wait_until([&] { return browser.fire_timers() > 0; }));
  EXPECT_TRUE(browser.comes_true("!(" + controls_are_in_view + ")"));
  browser.value_of("$('#show-controls').click()");
  EXPECT_TRUE(browser.comes_true(controls_are_in_view));
}

TEST_F(BrowserTest, WrongPasswordsKeepTheFormAndAreNotSentAgain) {
  options.password = "right";
  start();
  Browser browser;
  browser.hold_timers(0);
  browser.open(url);
  ASSERT_TRUE(wait_until([&] {
    EXPECT_TRUE(reaches(browser, "password"));
    browser.type("#password", "wrong" + kEnter);
    EXPECT_TRUE(reaches(browser, "password"));
    return has(browser.value_of("$('#problem').textContent").get<std::string>(), "Too many");
  }));
  EXPECT_EQ(browser.fire_timers(), 0) << "the page has planned another try";

  // A new server has forgotten the wrong passwords, and so imposes no wait.
  start();
  browser.type("#password", "right");
  EXPECT_EQ(browser.value_of(R"(((post) => {
    let connections = 0;
    Worker.prototype.postMessage = function (message) {
      connections += message.type === 'connect';
      post.call(this, message);
    };
    for (const _ of [1, 2]) $('#login').requestSubmit();
    return connections;
  })(Worker.prototype.postMessage))"),
            1);
  EXPECT_TRUE(reaches(browser, "live"));
}

TEST_F(BrowserTest, AReconnectionKeepsThePlaceAndTheFocus) {
  options.insecure = true;
  draw(text_image({1600, 1200}, 1));
  start();
  Browser browser;
  browser.open(url);
  ASSERT_TRUE(reaches(browser, "live"));
  browser.click("#actual");
  browser.value_of("$('#screen').scrollTo(100, 200)");
  server.reset();
  ASSERT_TRUE(reaches(browser, "ended"));
  start();
  ASSERT_TRUE(reaches(browser, "live"));
  EXPECT_EQ(browser.value_of("[$('#screen').scrollLeft, $('#screen').scrollTop, document.activeElement.id]"),
            (Json{100, 200, "screen"}));
}

TEST_F(BrowserTest, RecoversFromABrokenUpdate) {
  std::atomic<int> visits = 0;
  const Acceptor broken(
      {.listen = "127.0.0.1:0", .web_port = 0, .insecure = true},
      [&](net::Connection& viewer, access::Seat&) {
        ByteWriter out;
        rfb::write_server_init({2, 1}, "", out);
        rfb::write_update_header(1, out);
        const int width = ++visits < 3 ? 99 : 2;
        out.u32(0).u16(2).u16(1).u32(0x46574952).u8(1).u32(12).u8(2).u32(0).u16(width).u16(1).u24(0x123456);
        viewer.write(out.span());
        for (std::array<std::uint8_t, 256> ignored{};;) viewer.read_some(ignored, kNever);
      });
  Browser browser;
  browser.open(broken.info().web_url);
  picture = solid_image({2, 1}, 0x123456);
  EXPECT_TRUE(ends_exact(browser));
  EXPECT_GE(visits, 3);
}

TEST_F(BrowserTest, HangsUpOnWhatWouldTakeMoreMemoryThanItsScreenNeeds) {
  const std::vector<std::uint8_t> part(600'000);
  std::array<std::pair<ByteWriter, std::string>, 3> faults;
  for (int count = 0; count < 3; ++count) rfb::write_extension(rfb::UpdatePart{false, part}, faults[0].first);
  faults[0].second = "an update is too long";
  faults[1].first.u32(1).u32(0).u32(0x4000'4000).u32(0x46574952).u8(1).u32(1'000'000'000);
  faults[1].second = "cannot be 16384x16384";
  rfb::write_extension(rfb::Sound{.sample_count = 0xffff}, faults[2].first);
  faults[2].second = "a block of sound is too long";

  std::atomic<std::size_t> current = 0;
  const Acceptor faulty({.listen = "127.0.0.1:0", .web_port = 0, .insecure = true},
                        [&](net::Connection& viewer, access::Seat&) {
                          ByteWriter out;
                          rfb::write_server_init({320, 200}, "", out);
                          viewer.write(out.bytes(faults.at(current).first.span()).span());
                          for (std::array<std::uint8_t, 256> ignored{};;) viewer.read_some(ignored, kNever);
                        });
  Browser browser;
  for (std::size_t index = 0; index < faults.size(); ++index) {
    current = index;
    browser.open(faulty.info().web_url);
    EXPECT_TRUE(
        browser.comes_true(fmt::format("document.body.innerText.includes('{}')", faults.at(index).second)))
        << browser.value_of("document.body.innerText");
  }
}

// The manual's settings for nginx, which here also hides the decoder, as a build without it does.
TEST_F(BrowserTest, WorksBehindNginxAndWithoutTheDecoder) {
  start();
  const std::string manual = read_file(FRAMEWIRE_DOCS "/security.md");
  const std::size_t block = manual.find("location /");
  std::string location = manual.substr(block, manual.find("```", block) - block);
  const std::string_view example = "https://192.168.1.20:5800";
  location.replace(location.find(example), example.size(), url.substr(0, url.size() - 1));
  const ReservedPort port;
  write_file(home / "nginx.conf", fmt::format(R"(daemon off; master_process off; pid pid; events {{}}
    http {{ access_log off; client_body_temp_path .; proxy_temp_path .; fastcgi_temp_path .; uwsgi_temp_path .; scgi_temp_path .;
      server {{ listen 127.0.0.1:{} ssl; ssl_certificate framewire/credentials; ssl_certificate_key framewire/credentials;
        location /decoder.wasm {{ return 404; }} {} }} }})",
                                              port.number(), location));
  const Process nginx({"/usr/sbin/nginx", "-e", "stderr", "-p", home.path(), "-c", "nginx.conf"});
  Browser browser;
  browser.open(fmt::format("https://127.0.0.1:{}/", port.number()));
  log_in(browser);
  EXPECT_TRUE(ends_exact(browser)) << nginx.err();
  RandomDesktop desktop(2, {400, 300});
  for (int frame = 0; frame < 30; ++frame) {
    desktop.change();
    draw(copy_of(desktop.view()));
    if (frame % 10 == 9) {
      EXPECT_TRUE(ends_exact(browser));
    }
  }
}

TEST_F(BrowserTest, AStockNoVncWatchesToo) {
  options.insecure = true;
  start();
  Browser browser;
  browser.open(url + "licences.txt");
  browser.value_of(
      "import('/novnc/core/rfb.js').then((rfb) => void new rfb.default(document.body, "
      "`ws://${location.host}/websockify`))");
  EXPECT_TRUE(ends_exact(browser));
}

TEST_F(BrowserTest, AnOldBrowserIsTold) {
  start();
  Browser browser;
  browser.run_before_each_page("delete window.OffscreenCanvasRenderingContext2D");
  browser.open(url);
  EXPECT_TRUE(browser.comes_true("$('#card').innerText.includes('cannot run this page')"));
}

TEST_F(BrowserTest, ReloadsIfAModuleDoesNotArrive) {
  start();
  Browser browser;
  browser.hold_timers(kLongTimerMs);
  browser.block({"*/viewport.js"});
  browser.open(url);
  ASSERT_TRUE(browser.comes_true("$('#status')?.textContent === 'Reloading…'"));
  browser.block({});
  EXPECT_GT(browser.fire_timers(), 0);
  EXPECT_TRUE(browser.comes_true("document.body?.dataset.state === 'password'"));
}

}  // namespace
}  // namespace framewire::test
