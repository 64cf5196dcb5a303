// Which processes count as a program's.
#include "listen/program.hpp"

#include <gtest/gtest.h>

#include "framewire/capture.hpp"
#include "support/messages.hpp"

namespace framewire::test {
namespace {

using Ids = std::vector<std::uint32_t>;

ProcessInfo running(const std::string& executable, std::vector<std::string> command = {}) {
  return {.name = executable.substr(executable.find_last_of("/\\") + 1, 15),
          .executable = executable,
          .command = std::move(command)};
}

TEST(ProgramName, TakesWhatPeopleType) {
  const std::pair<const char*, ProcessInfo> cases[] = {
      {"MINETEST", running("/usr/games/minetest")},
      {"minetest.exe", running("/usr/games/minetest")},
      {"./minetest", running("/usr/games/minetest")},
      {"ÄRGER im all", running(R"(C:\Games\Ärger im All.EXE)")},
      {R"(D:\old\game.exe)", running(R"(C:\Games\Game.exe)")},
      {"a-name-of-more-than-15-bytes", running("/opt/a-name-of-more-than-15-bytes")},
      {"firefox", running("/usr/lib/firefox-esr/firefox-esr")},
      {"valheim", running("/games/valheim.x86_64")},
      {"paplay", running("/usr/bin/pacat", {"paplay", "a.wav"})},
      {"game", running("/usr/bin/wine64-preloader", {R"(Z:\games\Game.exe)"})},
      {"game.py", running("/usr/bin/python3.11", {"python3", "-u", "/home/me/game.py"})},
      {"game", running("/usr/bin/dash", {"/bin/sh", "./game.sh"})},
      {"game", running("/usr/lib/jvm/bin/java", {"java", "-jar", "Game.jar"})},
  };
  for (const auto& [typed, process] : cases) EXPECT_TRUE(ProgramName(typed).fits(process)) << typed;
}

TEST(ProgramName, TakesNoLookalike) {
  for (const ProcessInfo& process : {
           running("/usr/bin/gamechat"),
           running("/usr/bin/game-chat"),
           running("/usr/bin/endgame"),
           running("/opt/game/chat"),
           running("/usr/bin/vim", {"vim", "game.py"}),
           running("/usr/bin/framewire", {"framewire", "serve", "--sound-of", "game"}),
           running("/usr/bin/bash", {"bash", "-lc", "chat & /usr/bin/game"}),
           running("/usr/bin/python3", {"python3", "chat.py", "game"}),
           ProcessInfo{},
       }) {
    EXPECT_FALSE(ProgramName("game").fits(process)) << process.executable;
  }
}

TEST(ProcessTree, KeepsOrphansAndTakesNoStrangerWhoHasAnOldId) {
  ProcessTree tree;
  tree.consider({.id = 10, .parent_id = 1, .start_time = 100, .group_id = 10}, true);
  tree.consider({.id = 11, .parent_id = 10, .start_time = 101, .group_id = 10}, false);
  tree.consider({.id = 12, .parent_id = 11, .start_time = 102, .group_id = 10}, false);
  // Its parent was an earlier process 10.
  tree.consider({.id = 5, .parent_id = 10, .start_time = 50}, false);
  tree.keep_only(Ids{5, 10, 12});
  EXPECT_TRUE(tree.contains(12));
  EXPECT_FALSE(tree.contains(5));
  EXPECT_EQ(tree.tops(), Ids{10});

  tree.keep_only(Ids{5, 12});
  tree.consider({.id = 14, .parent_id = 1, .start_time = 110, .group_id = 10}, false);
  EXPECT_EQ(tree.tops(), (Ids{12, 14}));

  tree.consider({.id = 12, .parent_id = 1, .start_time = 200}, false);
  tree.consider({.id = 15, .parent_id = 12, .start_time = 201}, false);
  EXPECT_EQ(tree.tops(), Ids{14});
}

TEST(Program, RefusesWhatCanNeverPlay) {
  EXPECT_TRUE(has(message_of<UsageError>([] { Program("4000000000"); }), "no process has the id"));
  EXPECT_TRUE(has(message_of<UsageError>([] { Program("0"); }), "no process has the id"));
  EXPECT_TRUE(has(message_of<UsageError>([] { Program("/usr/games/"); }), "not the name of a program"));
  EXPECT_TRUE(
      has(message_of<UsageError>([] { Capture({.backend = "demo", .sound_of = "game"}); }), "no programs"));
}

}  // namespace
}  // namespace framewire::test
