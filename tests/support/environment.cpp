#include "support/environment.hpp"

#include <cstdlib>
#include <fstream>
#include <random>
#include <sstream>
#include <thread>

namespace framewire::test {
namespace {

void set_variable(const std::string& name, const std::optional<std::string>& value) {
#ifdef _WIN32
  _putenv_s(name.c_str(), value.value_or("").c_str());
#else
  value ? setenv(name.c_str(), value->c_str(), 1) : unsetenv(name.c_str());
#endif
}

}  // namespace

bool wait_until(const std::function<bool()>& condition, Duration timeout) {
  const TimePoint deadline = Clock::now() + timeout;
  for (Duration nap = 1ms; !condition(); nap = std::min<Duration>(2 * nap, 20ms)) {
    if (Clock::now() > deadline) return false;
    std::this_thread::sleep_for(nap);
  }
  return true;
}

std::string read_file(const std::filesystem::path& path) {
  std::ostringstream content;
  content << std::ifstream(path, std::ios::binary).rdbuf();
  return content.str();
}

void write_file(const std::filesystem::path& path, std::string_view content) {
  std::ofstream(path, std::ios::binary) << content;
}

TempFolder::TempFolder() {
  std::random_device random;
  do {
    path_ = std::filesystem::temp_directory_path() / ("framewire-test-" + std::to_string(random()));
  } while (!std::filesystem::create_directory(path_));
}

TempFolder::~TempFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

ScopedVariable::ScopedVariable(std::string name, const std::optional<std::string>& value)
    : name_(std::move(name)) {
  if (const char* old = std::getenv(name_.c_str())) old_ = old;
  set_variable(name_, value);
}

ScopedVariable::~ScopedVariable() { set_variable(name_, old_); }

}  // namespace framewire::test
