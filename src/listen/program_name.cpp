#include "listen/program_name.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/text.hpp"
#include "base/unicode.hpp"
#include "framewire/error.hpp"

namespace framewire {
namespace {

// What people leave off a file's name. A launcher called `firefox` runs `firefox-esr` or `firefox-bin`.
constexpr std::array<std::string_view, 11> kUnspokenEndings{
    ".appimage", ".bin", ".jar", ".js", ".pl", ".py", ".sh", ".x86", ".x86_64", "-bin", "-esr"};

// The interpreters are named without their version numbers.
constexpr std::array<std::string_view, 17> kInterpreters{
    "bash", "busybox", "dash", "dotnet", "fish",   "java", "ksh", "lua", "luajit",
    "mono", "node",    "perl", "php",    "python", "ruby", "sh",  "zsh"};

// Both kinds of slash count everywhere, since a program under Wine has a Windows path.
std::string file_key_of(std::string_view path) {
  std::string key = search_key(path.substr(path.find_last_of("/\\") + 1));
  constexpr std::string_view kExe = ".exe";
  if (key.ends_with(kExe)) key.resize(key.size() - kExe.size());
  return key;
}

bool is_interpreter(std::string_view executable) {
  const std::string key = file_key_of(executable);
  const std::string name = key.substr(0, key.find_last_not_of("0123456789.") + 1);
  return std::ranges::find(kInterpreters, name) != kInterpreters.end();
}

// The script that an interpreter runs. Empty for any other program, whose arguments are only what it works
// on.
std::string_view script_of(const ProcessInfo& process) {
  if (process.command.empty() || !is_interpreter(process.executable)) return {};
  for (const std::string& word : std::span(process.command).subspan(1)) {
    if (!word.starts_with('-')) return word;
    // As in `sh -c` and `bash -lc`, which are followed by code.
    if (!word.starts_with("--") && word.ends_with('c')) break;
  }
  return {};
}

}  // namespace

ProgramName::ProgramName(std::string_view typed) : key_(file_key_of(typed)) {
  if (key_.empty()) throw UsageError(printable(fmt::format("'{}' is not the name of a program", typed)));
}

bool ProgramName::fits(const ProcessInfo& process) const {
  return fits_file(process.name) || fits_file(process.executable) ||
         (!process.command.empty() && fits_file(process.command.front())) || fits_file(script_of(process));
}

bool ProgramName::fits_file(std::string_view path) const {
  const std::string key = file_key_of(path);
  if (!key.starts_with(key_)) return false;
  const std::string_view ending = std::string_view(key).substr(key_.size());
  return ending.empty() || std::ranges::find(kUnspokenEndings, ending) != kUnspokenEndings.end();
}

}  // namespace framewire
