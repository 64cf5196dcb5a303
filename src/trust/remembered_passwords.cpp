#include "trust/remembered_passwords.hpp"

#include <fmt/format.h>

#include "base/text.hpp"
#include "framewire/error.hpp"
#include "net/crypto.hpp"
#include "os/config_folder.hpp"
#include "os/text_file.hpp"

namespace framewire {
namespace {

constexpr std::string_view kPasswordsKind = "passwords";

std::map<std::string, std::string> load_passwords(const std::filesystem::path& path,
                                                  const std::optional<std::string>& contents) {
  try {
    return parse_remembered_passwords(contents.value_or(stored_header(kPasswordsKind)));
  } catch (const Error& error) {
    throw Error(fmt::format("cannot use {} ({}): mend it, or delete it to be asked for each password again",
                            printable(to_utf8(path)), error.what()));
  }
}

}  // namespace

std::map<std::string, std::string> parse_remembered_passwords(std::string_view contents) {
  std::map<std::string, std::string> passwords;
  for (const std::string& line : stored_lines(contents, kPasswordsKind)) {
    const auto [fingerprint, password] = split_first_word(line);
    try {
      if (!password.empty()) passwords[net::parse_fingerprint(fingerprint)] = password;
    } catch (const UsageError&) {
      // The line is not quoted, since it may be a password.
      throw Error("a line does not begin with a fingerprint");
    }
  }
  return passwords;
}

std::optional<std::string> remembered_password(const std::filesystem::path& path,
                                               const std::string& fingerprint) {
  const auto passwords = load_passwords(path, read_file(path));
  const auto found = passwords.find(fingerprint);
  return found == passwords.end() ? std::nullopt : std::optional(found->second);
}

void remember_password(const std::filesystem::path& path, const std::string& fingerprint,
                       const std::string& password) {
  if (!password.empty() && text_lines(printable(password)) != std::vector{password}) {
    throw Error("it has a control character, or a blank at an end");
  }
  change_private_file(path, [&](const std::optional<std::string>& contents) {
    load_passwords(path, contents);  // throws for a damaged file
    std::string text;
    for (const std::string& line : text_lines(contents.value_or(stored_header(kPasswordsKind)))) {
      if (lowercase(split_first_word(line).first) != fingerprint) text += line + '\n';
    }
    return password.empty() ? text : fmt::format("{}{} {}\n", text, fingerprint, password);
  });
}

}  // namespace framewire
