#include "os/user_file.hpp"

#include <gtest/gtest.h>
#include <sys/stat.h>
#include <unistd.h>

#include <csignal>
#include <future>

#include "support/environment.hpp"
#include "support/posix/limits.hpp"

namespace framewire::test {
namespace {

namespace fs = std::filesystem;

class UserFile : public testing::Test {
 public:
  UserFile() { write_file(file, "the older contents"); }

  static void save(const fs::path& path, std::string_view text) {
    save_file(path, {reinterpret_cast<const std::uint8_t*>(text.data()), text.size()});
  }
  std::ptrdiff_t count_files() const { return std::distance(fs::directory_iterator(folder.path()), {}); }

  const TempFolder folder;
  const fs::path file = folder / "file";
};

TEST_F(UserFile, KeepsItsModeAndItsOwner) {
  const bool is_root = geteuid() == 0;
  const uid_t owner = is_root ? 1234 : geteuid();
  const gid_t group = is_root ? 5678 : getegid();
  ASSERT_EQ(chown(file.c_str(), owner, group), 0);
  for (const mode_t mode : {0600, 0666, 0750}) {
    ASSERT_EQ(chmod(file.c_str(), mode), 0);
    save(file, "new");
    struct stat now {};
    ASSERT_EQ(stat(file.c_str(), &now), 0);
    EXPECT_EQ(std::tuple(now.st_mode & ALLPERMS, now.st_uid, now.st_gid), std::tuple(mode, owner, group));
  }
  EXPECT_EQ(read_file(file), "new");
  EXPECT_EQ(count_files(), 1);
}

TEST_F(UserFile, LinksStayAndLeadToTheNewContents) {
  fs::create_directory(folder / "sub");
  fs::create_symlink("../file", folder / "sub/link");
  fs::create_symlink("sub/link", folder / "chain");
  fs::create_symlink("sub/missing", folder / "dangling");
  for (const char* name : {"sub/link", "chain", "dangling"}) {
    save(folder / name, name);
    EXPECT_TRUE(is_symlink(folder / name));
    EXPECT_EQ(read_file(folder / name), name);
  }
  EXPECT_EQ(read_file(file), "chain");

  fs::create_symlink("circle", folder / "circle");
  EXPECT_THROW(save(folder / "circle", "new"), std::system_error);
}

TEST_F(UserFile, ItsOtherNamesGetTheNewContents) {
  fs::create_hard_link(file, folder / "other");
  for (const char* text : {"short", "something that is longer"}) {
    save(file, text);
    EXPECT_EQ(read_file(folder / "other"), text);
  }
}

TEST_F(UserFile, APipeStaysAPipe) {
  const fs::path pipe = folder / "pipe";
  ASSERT_EQ(mkfifo(pipe.c_str(), 0600), 0);
  auto received = std::async(std::launch::async, [&] { return read_file(pipe); });
  save(pipe, "new");
  EXPECT_EQ(received.get(), "new");
  EXPECT_TRUE(is_fifo(pipe));
}

TEST_F(UserFile, ALackOfRoomLeavesItAsItWas) {
  const auto on_limit = std::signal(SIGXFSZ, SIG_IGN);
  for (const int names : {1, 2}) {
    if (names == 2) fs::create_hard_link(file, folder / "other");
    {
      const ScopedLimit limit(RLIMIT_FSIZE, 100);
      EXPECT_THROW(save(file, std::string(200, 'x')), std::system_error);
    }
    EXPECT_EQ(read_file(file), "the older contents");
    EXPECT_EQ(count_files(), names);
  }
  std::signal(SIGXFSZ, on_limit);
}

}  // namespace
}  // namespace framewire::test
