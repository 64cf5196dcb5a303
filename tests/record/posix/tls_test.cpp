// rtmps:// and rtsps:// against MediaMTX, with certificates that the openssl program makes.
#include <fmt/format.h>

#include "framewire/recorder.hpp"
#include "record/posix/playing.hpp"
#include "support/canvas.hpp"
#include "support/messages.hpp"
#include "support/posix/cache_folder.hpp"

namespace framewire::test {
namespace {

constexpr const char* kRightNames = "DNS:localhost,IP:127.0.0.1";

// Both schemes go through the same tunnel, so its checks are tested with rtsps, which starts much sooner.
class TlsStream : public testing::Test {
 protected:
  TlsStream() {
    push(canvas, colour_bars(kSize));
    make_certificate("root", "");
  }

  std::string pem(const std::string& name) const { return folder / (name + ".pem"); }
  std::string key(const std::string& name) const { return folder / (name + ".key"); }

  // Without `names` it is an authority's, and without an issuer it is signed by itself.
  void make_certificate(const std::string& name, const std::string& issuer,
                        const std::string& names = "") const {
    Words command{
        "openssl", "req",   "-x509",       "-newkey", "ec",      "-pkeyopt", "ec_paramgen_curve:P-256",
        "-nodes",  "-subj", "/CN=" + name, "-keyout", key(name), "-out",     pem(name)};
    if (!issuer.empty()) command = command + Words{"-CA", pem(issuer), "-CAkey", key(issuer)};
    if (!names.empty()) {
      command = command + Words{"-addext", "basicConstraints=CA:FALSE", "-addext", "subjectAltName=" + names};
    }
    const Outcome outcome = run(command);
    ASSERT_EQ(outcome.exit_code, 0) << outcome.err;
  }

  void start_server(const std::string& certificate) {
    server.reset();
    write_file(folder / "mediamtx.yml", fmt::format(R"(
rtspTransports: [tcp]
rtspEncryption: optional
rtspServerCert: {0}
rtspServerKey: {1}
rtmpEncryption: optional
rtmpServerCert: {0}
rtmpServerKey: {1}
hls: false
webrtc: false
authInternalUsers:
  - {{ user: presenter, pass: hunter2, permissions: [{{ action: publish }}] }}
  - {{ user: any, permissions: [{{ action: read }}] }}
paths:
  live/screen:
)",
                                                    pem(certificate), key(certificate)));
    server.emplace(Words{mediamtx_program(), folder / "mediamtx.yml"});
    ASSERT_TRUE(wait_until([&] { return has(server->out(), "[SRT]") || server->wait(0s); }));
    ASSERT_FALSE(server->wait(0s)) << "run scripts/fetch/mediamtx\n" << server->out();
  }

  std::string url(const std::string& host) const {
    return scheme == "rtsps" ? fmt::format("rtsps://presenter:hunter2@{}:8322/live/screen", host)
                             : fmt::format("rtmps://{}:1936/live/screen?user=presenter&pass=hunter2", host);
  }

  RecorderOptions options(const std::string& host, const std::string& ca_file) {
    return {.target = url(host),
            .encoder = "libx264",
            .log = log.sink(),
            .waits_for_server = true,
            .ca_file = ca_file};
  }

  void expect_to_be_watched() const {
    ASSERT_TRUE(wait_until([&] { return has(server->out(), "stream is available"); }))
        << server->out() << log.text();
    const Outcome watcher =
        run(decode_command("rtsp://127.0.0.1:8554/live/screen") + Words{"-frames:v", "1", "-"});
    ASSERT_EQ(watcher.exit_code, 0) << watcher.err;
    EXPECT_TRUE(shows_colour_bars(frames_in(watcher.out).at(0).view()));
  }

  void expect_refusal(Recorder& recorder, std::string_view reason) const {
    ASSERT_TRUE(wait_until([&] { return recorder.stats().ended; })) << log.text();
    EXPECT_EQ(code_of([&] { recorder.finish(); }), ErrorCode::kUntrustedServer);
    const std::string message = message_of([&] { recorder.finish(); });
    EXPECT_TRUE(has(message, reason)) << message;
    EXPECT_FALSE(has(message + log.text(), "hunter2"));
    // The server sees the handshake fail, so no byte of the stream's own has reached it.
    EXPECT_TRUE(wait_until([&] { return has(server->out(), "error: tls:"); })) << server->out();
    EXPECT_FALSE(has(server->out(), "live/screen")) << server->out();
  }

  void expect_refusal(const std::string& certificate, const RecorderOptions& chosen,
                      std::string_view reason) {
    SCOPED_TRACE(certificate + " at " + chosen.target);
    ASSERT_NO_FATAL_FAILURE(start_server(certificate));
    Recorder recorder(canvas, chosen);
    expect_refusal(recorder, reason);
  }

  std::string scheme = "rtsps";
  const TempFolder folder;
  LogBook log;
  Canvas canvas{30};
  std::optional<Process> server;
};

class EitherTlsScheme : public TlsStream, public testing::WithParamInterface<std::string> {
 protected:
  EitherTlsScheme() { scheme = GetParam(); }
};

INSTANTIATE_TEST_SUITE_P(Schemes, EitherTlsScheme, testing::Values("rtmps", "rtsps"),
                         [](const auto& test) { return test.param; });

TEST_P(EitherTlsScheme, GoesToAServerWhoseChainLeadsToTheCaFile) {
  make_certificate("middle", "root");
  make_certificate("server", "middle", kRightNames);
  write_file(pem("server"), read_file(pem("server")) + read_file(pem("middle")));
  ASSERT_NO_FATAL_FAILURE(start_server("server"));
  // One scheme trusts the root and names the host. The other trusts the server's own file and gives an
  // address.
  Recorder recorder(
      canvas, scheme == "rtmps" ? options("localhost", pem("root")) : options("127.0.0.1", pem("server")));
  expect_to_be_watched();
  recorder.finish();
}

TEST_F(TlsStream, TrustsTheSystemsAuthoritiesUnlessThereIsACaFile) {
  make_certificate("server", "root", kRightNames);
  make_certificate("other", "");
  const ScopedVariable system_authorities("SSL_CERT_FILE", pem("root"));
  expect_refusal("server", options("localhost", pem("other")), "issuer");
  Recorder recorder(canvas, options("localhost", ""));
  expect_to_be_watched();
}

TEST_P(EitherTlsScheme, RefusesACertificateThatIsUnknownMisnamedOrOutOfDate) {
  make_certificate("selfmade", "", kRightNames);
  expect_refusal("selfmade", options("localhost", ""), "self-signed");

  make_certificate("misnamed", "root", "DNS:elsewhere.invalid,IP:127.0.0.2");
  expect_refusal("misnamed", options("localhost", pem("root")), "hostname mismatch");
  expect_refusal("misnamed", options("127.0.0.1", pem("root")), "IP address mismatch");

  make_certificate("forged", "misnamed", kRightNames);
  write_file(pem("forged"), read_file(pem("forged")) + read_file(pem("misnamed")));
  expect_refusal("forged", options("localhost", pem("root")), "was refused");

  write_file(key("old"), read_file(key("selfmade")));
  ASSERT_EQ(
      run({"openssl", "x509", "-in", pem("selfmade"), "-key", key("old"), "-days", "-1", "-out", pem("old")})
          .exit_code,
      0);
  expect_refusal("old", options("localhost", pem("old")), "expired");
}

TEST_F(TlsStream, ChecksTheCertificateAgainEachTimeThatItReconnects) {
  make_certificate("server", "root", kRightNames);
  make_certificate("impostor", "", kRightNames);
  Recorder recorder(canvas, options("localhost", pem("root")));
  ASSERT_TRUE(log.comes_to_say("connection refused")) << log.text();
  ASSERT_NO_FATAL_FAILURE(start_server("server"));
  ASSERT_NO_FATAL_FAILURE(expect_to_be_watched());
  ASSERT_NO_FATAL_FAILURE(start_server("impostor"));
  expect_refusal(recorder, "self-signed");
}

TEST_P(EitherTlsScheme, TheProgramNamesItsFlagAndRefusesAUselessCaFile) {
  const auto record = [](const Words& more) {
    return run(Words{PROGRAM, "record", "--backend", "demo", "--encoder", "libx264"} + more);
  };
  make_certificate("server", "root", kRightNames);
  ASSERT_NO_FATAL_FAILURE(start_server("server"));
  const Outcome refused = record({"--quiet", "--wait", url("localhost")});
  EXPECT_EQ(refused.exit_code, 1);
  EXPECT_TRUE(has(refused.err, "(use --ca-file)")) << refused.err;

  write_file(pem("cut"), read_file(pem("root")) + read_file(pem("server")).substr(0, 200));
  const std::vector<std::array<std::string, 3>> cases{
      {url("localhost"), pem("missing"), "does not exist"},
      {url("localhost"), folder.path(), "folder"},
      {url("localhost"), key("root"), "not in PEM form"},
      {url("localhost"), pem("cut"), "damaged"},
      {GetParam() + "://me:hunter2/x@localhost/a", pem("root"), "names no server"},
      {GetParam().substr(0, 4) + "://localhost/a", pem("root"), "no certificate to check"},
      {folder / "a.mkv", pem("root"), "no certificate to check"}};
  for (const auto& [target, ca_file, cause] : cases) {
    const Outcome outcome = record({"--ca-file", ca_file, target});
    EXPECT_EQ(outcome.exit_code, 2) << cause;
    EXPECT_TRUE(has(outcome.err, cause) && !has(outcome.err, "hunter2")) << outcome.err;
  }
}

}  // namespace
}  // namespace framewire::test
