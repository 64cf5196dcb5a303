// A test program with this file in it has a network of its own, which is only loopback, and mounts of its
// own. So fixed ports are free, and an NDI source is announced to nobody.
#include <gtest/gtest.h>
#include <sched.h>
#include <sys/mount.h>
#include <unistd.h>

#include <cstdlib>
#include <cstring>

#include "support/posix/process.hpp"

namespace framewire::test {
namespace {

void require(bool succeeded, const char* what) {
  if (!succeeded) throw std::runtime_error(std::string(what) + ": " + std::strerror(errno));
}

// Before the first test there is still only one thread, which a new user namespace demands.
class Isolation : public testing::Environment {
  void SetUp() override {
    const std::string user = std::to_string(getuid());
    const std::string group = std::to_string(getgid());
    if (unshare(CLONE_NEWNET | CLONE_NEWNS) != 0) {
      require(unshare(CLONE_NEWUSER | CLONE_NEWNET | CLONE_NEWNS) == 0,
              "these tests need root or user namespaces");
      write_file("/proc/self/setgroups", "deny");
      write_file("/proc/self/uid_map", "0 " + user + " 1");
      write_file("/proc/self/gid_map", "0 " + group + " 1");
    }
    require(mount(nullptr, "/", nullptr, MS_REC | MS_PRIVATE, nullptr) == 0, "private mounts");
    // Hides the system's D-Bus, through which NDI would reach its mDNS daemon.
    require(mount("none", "/run", "tmpfs", 0, nullptr) == 0, "a private /run");
    // The NDI runtime and others leave files in the temporary folder. This one goes with the test, even with
    // a test that is killed. It is not /tmp, which may hold the build.
    require(mount("none", "/dev/shm", "tmpfs", 0, nullptr) == 0, "a private /dev/shm");
    require(setenv("TMPDIR", "/dev/shm", 1) == 0, "TMPDIR");
    require(run({"ip", "link", "set", "lo", "up"}).exit_code == 0, "ip link set lo up");
  }
};

const testing::Environment* const kIsolation = testing::AddGlobalTestEnvironment(new Isolation);

}  // namespace
}  // namespace framewire::test
