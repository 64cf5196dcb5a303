#include "app/dated_name.hpp"

#include <fmt/chrono.h>

#include <boost/date_time/c_time.hpp>
#include <cassert>
#include <filesystem>

#include "app/values.hpp"

namespace framewire::app {
namespace {

constexpr std::string_view kFields = "YymdjFHMS%";
constexpr std::string_view kTellingFields = "YFH";

std::string with_fields_filled(std::string_view name, std::time_t time) {
  std::tm room{};
  // On Windows the result is not in `room`, so it is taken from the returned pointer.
  const std::tm local = *boost::date_time::c_time::localtime(&time, &room);
  std::string result;
  for (std::size_t at = name.find('%'); at != std::string_view::npos; at = name.find('%')) {
    result += name.substr(0, at);
    result += fmt::format(fmt::runtime(fmt::format("{{:{}}}", name.substr(at, 2))), local);
    name.remove_prefix(at + 2);
  }
  return result.append(name);
}

bool is_taken(const std::string& name) {
  std::error_code ignored;
  return std::filesystem::exists(std::filesystem::symlink_status(parse_path(name), ignored));
}

}  // namespace

bool holds_date(std::string_view name) {
  if (name.find("://") != std::string_view::npos) return false;
  bool is_telling = false;
  for (std::size_t at = name.find('%'); at != std::string_view::npos; at = name.find('%', at + 2)) {
    if (at + 1 == name.size() || kFields.find(name[at + 1]) == std::string_view::npos) return false;
    is_telling = is_telling || kTellingFields.find(name[at + 1]) != std::string_view::npos;
  }
  return is_telling;
}

std::string unused_dated_name(std::string_view name, std::chrono::system_clock::time_point time) {
  assert(holds_date(name));
  const std::string dated = with_fields_filled(name, std::chrono::system_clock::to_time_t(time));
  const std::filesystem::path folder = parse_path(dated).parent_path();
  // If the folder cannot be made, creating the file fails later and reports the cause.
  std::error_code ignored;
  if (folder != parse_path(name).parent_path()) std::filesystem::create_directories(folder, ignored);

  const std::size_t extension = std::min(dated.rfind('.'), dated.size());
  std::string unused = dated;
  for (int number = 2; is_taken(unused); ++number) {
    unused = fmt::format("{}-{}{}", dated.substr(0, extension), number, dated.substr(extension));
  }
  return unused;
}

}  // namespace framewire::app
