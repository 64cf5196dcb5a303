// The flags and JSON fields of the last release, which scripts rely on.
#include <csignal>

#include "app/program.hpp"

namespace framewire::test {
namespace {

const std::string kCaptureFlags = "--backend --monitor --window --region --scale --fps --no-cursor ";

// Fails unless `actual` has all the fields of `pattern`, with values of the same types. Null allows any.
// NOLINTNEXTLINE(misc-no-recursion): the patterns are three levels deep
void expect_shape(const nlohmann::json& actual, const nlohmann::json& pattern) {
  if (pattern.is_null()) return;
  ASSERT_STREQ(actual.type_name(), pattern.type_name()) << actual;
  if (pattern.is_array()) return expect_shape(actual.at(0), pattern.at(0));
  if (!pattern.is_object()) return;
  for (const auto& [field, value] : pattern.items()) {
    ASSERT_TRUE(actual.contains(field)) << field << " is missing from " << actual;
    expect_shape(actual.at(field), value);
  }
}

nlohmann::json first_stats(const Process& process) {
  wait_until([&] { return has(process.out(), "\n"); });
  return last_json(process.out());
}

TEST(LastRelease, EveryFlagRemains) {
  const std::map<std::string, std::string> flags{
      {"serve", kCaptureFlags +
                    "--cert --constant-rate --encoder --insecure --key --listen --max-viewers --ndi "
                    "--no-web --overwrite --password-file --quality --record --web-port"},
      {"view", "--fingerprint --fullscreen --insecure --password-file"},
      {"shot", kCaptureFlags},
      {"record", kCaptureFlags + "--duration --encoder --overwrite"},
      {"ndi", kCaptureFlags + "--constant-rate --name"},
      {"list", "--backend --json"},
      {"doctor", "--backend --json"}};
  for (const auto& [command, released] : flags) {
    const std::set<std::string> now = options_in(User().run({command, "--help"}).out);
    for (const std::string& flag : options_in(released + " --help --stats --verbose")) {
      EXPECT_TRUE(now.contains(flag)) << command << ' ' << flag;
    }
  }
}

TEST(LastRelease, ListAndDoctorKeepTheirFields) {
  const User user;
  const auto doctor = user.start({"doctor", "--json", "--backend", "demo"});
  Screen screen({320, 200});
  const auto server =
      user.start({"serve", "--backend", "demo", "--insecure", "--no-web", "--listen", "127.0.0.1:0"});
  const auto window = user.start({"view", word_after(*server, "framewire view "), "--insecure"}, &screen);
  nlohmann::json list;
  ASSERT_TRUE(wait_until([&] {
    list = last_json(user.run({"list", "--json"}, &screen).out);
    return !list.at("windows").empty();
  }));
  expect_shape(list, R"({
    "monitors": [{"number": 0, "name": "", "area": {"x": 0, "y": 0, "width": 0, "height": 0},
                  "refresh_hz": null, "primary": true}],
    "windows": [{"id": 0, "title": "", "area": {"x": 0, "y": 0, "width": 0, "height": 0}}],
    "backends": [{"name": "", "usable": true, "problem": null}]})"_json);
  EXPECT_TRUE(ends_well_on(SIGINT, *server));

  ASSERT_EQ(doctor->wait(), 0) << doctor->err();
  expect_shape(last_json(doctor->out()), R"({
    "version": "", "system": "",
    "trials": [{"backend": "", "monitor": "", "works": true, "first_frame_ms": 0, "frames": 0, "fps": 0,
                "cpu_ms_per_frame": 0, "wait_method": "", "compared_with": null, "agreement_percent": null,
                "error": null}]})"_json);
  expect_shape(last_json(user.run({"doctor", "--json"}).out),
               R"({"trials": [{"error": {"kind": "", "message": "", "advice": ""}}]})"_json);
}

// The fields of NDI need its runtime, so real_ndi_test.cpp checks them.
TEST(LastRelease, StatsKeepTheirFields) {
  const User user;
  const auto recorder =
      user.start({"record", "--backend", "demo", "--scale", "64x36", "--fps", "5", "--stats=json", "-"});
  Screen screen({320, 200});
  const auto server = user.start({"serve", "--backend", "demo", "--scale", "320x200", "--fps", "10",
                                  "--insecure", "--no-web", "--listen", "127.0.0.1:0", "--stats=json"});
  const auto viewer =
      user.start({"view", word_after(*server, "framewire view "), "--insecure", "--stats=json"}, &screen);
  for (const Process* process : {server.get(), viewer.get()}) {
    expect_shape(first_stats(*process),
                 R"({"elapsed_s": 0, "state": "", "reason": null, "backend": null, "cpu_percent": 0})"_json);
  }
  expect_shape(first_stats(*server), R"({
    "captured_fps": 0, "grab_ms": 0, "analysis_ms": 0, "viewers": 0, "sent_fps": 0, "skipped_fps": 0,
    "sent_mbit_per_s": 0, "encode_ms": 0, "send_ms": 0, "round_trip_ms": 0})"_json);
  expect_shape(first_stats(*viewer), R"({
    "received_fps": 0, "received_mbit_per_s": 0, "decode_ms": 0, "shown_fps": 0, "draw_ms": 0})"_json);

  ASSERT_TRUE(wait_until([&] { return has(recorder->err(), "}\n"); })) << recorder->err();
  const std::string said = recorder->err();
  const std::size_t start = said.find('{');
  expect_shape(nlohmann::json::parse(said.substr(start, said.find('\n', start) - start)), R"({
    "recording": true, "recorded_s": 0, "recorded_bytes": 0, "recorded_fps": 0, "record_skipped_fps": 0})"_json);
}

}  // namespace
}  // namespace framewire::test
