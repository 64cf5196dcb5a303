#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>

#include "base/time.hpp"

namespace framewire::test {

// Generous, since it only matters when a test fails.
inline constexpr Duration kTimeout = 30s;

// Polls until the condition holds, and returns whether it did.
bool wait_until(const std::function<bool()>& condition, Duration timeout = kTimeout);

std::string read_file(const std::filesystem::path& path);
void write_file(const std::filesystem::path& path, std::string_view content);

class TempFolder {
 public:
  TempFolder();
  TempFolder(const TempFolder&) = delete;
  TempFolder& operator=(const TempFolder&) = delete;
  ~TempFolder();

  const std::filesystem::path& path() const { return path_; }
  std::filesystem::path operator/(const std::filesystem::path& name) const { return path_ / name; }

 private:
  std::filesystem::path path_;
};

// Sets an environment variable, or removes it, for its own lifetime.
class ScopedVariable {
 public:
  ScopedVariable(std::string name, const std::optional<std::string>& value);
  ScopedVariable(const ScopedVariable&) = delete;
  ScopedVariable& operator=(const ScopedVariable&) = delete;
  ~ScopedVariable();

 private:
  std::string name_;
  std::optional<std::string> old_;
};

}  // namespace framewire::test
