// One program's sound from real sound servers, while a voice call goes on that must never be heard.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <set>

#include "base/text.hpp"
#include "listen/program.hpp"
#include "listen/sound_capture.hpp"
#include "platform/linux/pulse/record_stream.hpp"
#include "platform/linux/pulse/sound_server.hpp"
#include "platform/platform.hpp"
#include "sound/signals.hpp"
#include "support/canvas.hpp"
#include "support/images.hpp"
#include "support/messages.hpp"

namespace framewire::test {
namespace {

using Command = std::vector<std::string>;

constexpr int kCallHz = 6000;
constexpr std::array kGamePitchesHz{500, 900, 1300};

// The sound of a capture, without its picture.
class Listener {
 public:
  explicit Listener(const CaptureOptions& options)
      : capture_(options, native_platform().connect_to_sound, *hub_of(canvas_), {}) {
    // Sound is taken only while there is a live picture.
    push(canvas_, solid_image({2, 2}, 0));
  }

  SoundCapture& capture() { return capture_; }
  std::string problem() const { return canvas_.sound_status().problem; }

  // Until these of the game's pitches are there, and no others. The call must not be there at any time.
  testing::AssertionResult hears(const std::set<int>& pitches_hz) {
    return comes_to_hear(reader_, [&](SampleSpan heard) {
      EXPECT_LT(level_at(heard, kCallHz), 40);
      return std::ranges::all_of(kGamePitchesHz, [&](int hz) {
        return pitches_hz.contains(hz) ? level_at(heard, hz) > 2000 : level_at(heard, hz) < 100;
      });
    });
  }

 private:
  Canvas canvas_;
  SoundCapture capture_;
  SoundReader reader_{canvas_};
};

class ProgramSound : public testing::TestWithParam<const char*> {
 protected:
  ProgramSound() {
    server.prevent_dropouts();
    std::filesystem::copy_file("/usr/bin/pacat", game);
    EXPECT_TRUE(comes_to_have_streams(1));
  }

  // A shell's words that play this pitch.
  std::string playing(int hz, const std::string& player = "pacat", const std::string& output = "speakers") {
    return fmt::format("{} --raw --rate=48000 --latency-msec=200 -d {} {}", player, output,
                       server.minute_of(tone_of(hz, 1s)));
  }
  static Command as_process(const std::string& words) { return {"sh", "-c", "exec " + words}; }
  // With this process id, as seen from inside.
  static Command in_sandbox(int id, const std::string& words) {
    const std::string inside =
        fmt::format("echo {} > /proc/sys/kernel/ns_last_pid || exit; {} & wait", id - 1, words);
    // Under a shell, since unshare ignores the request to end.
    return {"sh", "-c", "unshare --pid --fork sh -c '" + inside + "' & wait"};
  }

  static std::string streams() { return SoundServer::control({"list", "short", "sink-inputs"}); }
  static bool comes_to_have_streams(int count) {
    return wait_until([&] { return std::ranges::count(streams(), '\n') == count; });
  }
  static std::string newest_stream() {
    const std::string lines = streams();
    const std::size_t start = lines.rfind('\n', lines.size() - 2) + 1;
    return lines.substr(start, lines.find('\t', start) - start);
  }

  SoundServer server{GetParam()};
  TempFolder folder;
  // Other tests run at the same time, and their processes must not count as this one's game.
  const std::string game_name = fmt::format("Game-{}", getpid());
  const std::string game = folder / game_name;
  const std::unique_ptr<Process> call = server.play(tone_of(kCallHz, 1s), "speakers");
};

INSTANTIATE_TEST_SUITE_P(Both, ProgramSound, testing::Values("pulseaudio", "pipewire"),
                         [](const auto& each) { return each.param; });

TEST_P(ProgramSound, FollowsAProgramThatStartsLaterMovesAndRestarts) {
  const std::string typed = lowercase(game_name) + ".exe";
  Listener listener({.sound_of = typed});
  ASSERT_TRUE(listener.hears({}));
  EXPECT_EQ(listener.problem(), "'" + typed + "' is not running");

  std::optional<Process> first(as_process(playing(500, game)));
  ASSERT_TRUE(listener.hears({500}));
  EXPECT_EQ(listener.problem(), "");
  const std::string stream = newest_stream();
  SoundServer::control({"set-sink-mute", "speakers", "1"});
  SoundServer::control({"move-sink-input", stream, "headphones"});
  std::optional<Process> second(as_process(playing(900, game)));
  ASSERT_TRUE(listener.hears({500, 900}));

  second.reset();
  SoundServer::control({"set-sink-input-mute", stream, "1"});
  ASSERT_TRUE(listener.hears({}));
  EXPECT_TRUE(wait_until([&] { return has(listener.problem(), "is muted"); }));
  // Or the server would remember the mute for the next stream.
  SoundServer::control({"set-sink-input-mute", stream, "0"});
  ASSERT_TRUE(listener.hears({500}));
  first.emplace(as_process(playing(1300, game)));
  ASSERT_TRUE(listener.hears({1300}));
}

TEST_P(ProgramSound, TakesAScriptsChildrenAndOrphans) {
  const std::string script = folder / "launcher.sh";
  const std::string fifo = folder / "go";
  ASSERT_EQ(run({"mkfifo", fifo}).exit_code, 0);
  // The second is an orphan at once. The third plays only after the script has gone.
  write_file(script, fmt::format("{} &\n({} &)\n(read go < {}; exec {}) &\nwait\n", playing(500),
                                 playing(900), fifo, playing(1300)));
  Listener listener({.sound_of = "Launcher"});
  Process launcher({"sh", script});
  ASSERT_TRUE(listener.hears({500, 900}));
  kill(launcher.pid(), SIGKILL);
  ASSERT_TRUE(wait_until([&] { return !find_process(launcher.pid()); }));
  write_file(fifo, "\n");
  ASSERT_TRUE(listener.hears({500, 900, 1300}));
}

TEST(Program, IncludesTheOrphanOfALauncherThatWasFirstSeenUnderAnotherName) {
  const TempFolder folder;
  const std::string name = fmt::format("starter-{}", getpid());
  const std::string script = folder / (name + ".sh");
  const std::string fifo = folder / "go";
  ASSERT_EQ(run({"mkfifo", fifo}).exit_code, 0);
  write_file(script, "(sleep 60 & echo $!)\necho ready\nsleep 60\n");
  const Process launcher({"sh", "-c", fmt::format("read script < {}; exec sh $script", fifo)});
  Program program(name);
  write_file(fifo, script + "\n");
  ASSERT_TRUE(wait_until([&] { return has(launcher.out(), "ready"); }));
  EXPECT_TRUE(program.includes(std::stoul(launcher.out())));
}

TEST_P(ProgramSound, OfAWindowIsThatOfItsProcessAloneAndNoneWhileThatIsUnknown) {
  const Process first(as_process(playing(500)));
  const Process second({"sh", "-c", playing(900) + " & wait"});
  Listener listener({.window = "game", .sound = ""});
  ASSERT_TRUE(listener.hears({}));
  listener.capture().set_window_process(first.pid());
  ASSERT_TRUE(listener.hears({500}));
  listener.capture().set_window_process(second.pid());
  ASSERT_TRUE(listener.hears({900}));
  listener.capture().set_window_process(std::nullopt);
  ASSERT_TRUE(listener.hears({}));
}

TEST_P(ProgramSound, IsNotMistakenForASandboxThatHasItsProcessId) {
  const Process player(as_process(playing(500, game)));
  const Process stranger(in_sandbox(player.pid(), playing(kCallHz)));
  ASSERT_TRUE(comes_to_have_streams(3));
  ASSERT_TRUE(Listener({.sound_of = std::to_string(player.pid())}).hears({500}));

  const Process sandboxed(in_sandbox(call->pid(), playing(900, game)));
  ASSERT_TRUE(Listener({.sound_of = game}).hears({500, 900}));

  const Process twin(in_sandbox(player.pid(), playing(kCallHz, game)));
  ASSERT_TRUE(comes_to_have_streams(5));
  Listener listener({.sound_of = std::to_string(player.pid())});
  EXPECT_TRUE(wait_until([&] { return has(listener.problem(), "cannot be told from"); }));
  ASSERT_TRUE(listener.hears({}));
}

// Left to itself, PipeWire would give the default device instead.
TEST_P(ProgramSound, AStreamThatEndedJustBeforeItsTapIsNotReplaced) {
  pulse::PulseConnection connection({});
  const pulse::RecordStream stream(connection, {.source = "speakers.monitor", .sink_input = 9999});
  EXPECT_TRUE(connection.run_until([&] { return stream.has_ended() || stream.has_sound(); },
                                   Clock::now() + kTimeout));
  EXPECT_FALSE(stream.has_sound());
}

class PulseAudioSound : public ProgramSound {};
INSTANTIATE_TEST_SUITE_P(Only, PulseAudioSound, testing::Values("pulseaudio"),
                         [](const auto& each) { return each.param; });

// What is mixed before a new stream has its tap is lost.
TEST_P(PulseAudioSound, NoOutputMixesFarAhead) {
  const Process player(as_process(playing(500, "pacat", "headphones")));
  const Listener listener({.sound_of = game_name});
  EXPECT_TRUE(wait_until([] {
    const std::string sinks = SoundServer::control({"list", "sinks"});
    return has(sinks.substr(sinks.find("Name: headphones")), "configured 10000 usec");
  }));
}

class PipeWireSound : public ProgramSound {};
INSTANTIATE_TEST_SUITE_P(Only, PipeWireSound, testing::Values("pipewire"),
                         [](const auto& each) { return each.param; });

TEST_P(PipeWireSound, TakesANativeClientAlsoInASandbox) {
  const auto playing_natively = [&](int hz) {
    const std::string raw = server.minute_of(tone_of(hz, 1s));
    EXPECT_EQ(run({"ffmpeg", "-f", "s16le", "-ar", "48000", "-ac", "2", "-i", raw, raw + ".wav"}).exit_code,
              0);
    return "pw-play " + raw + ".wav";
  };
  const Process player(as_process(playing_natively(500)));
  const Process twin(in_sandbox(player.pid(), playing_natively(900)));
  ASSERT_TRUE(comes_to_have_streams(3));
  ASSERT_TRUE(Listener({.sound_of = std::to_string(player.pid())}).hears({500}));
  ASSERT_TRUE(Listener({.sound_of = std::to_string(twin.pid())}).hears({900}));
}

}  // namespace
}  // namespace framewire::test
