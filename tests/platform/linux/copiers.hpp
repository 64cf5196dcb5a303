#pragma once

#include <list>

#include "control/clipboard_thread.hpp"
#include "platform/platform.hpp"
#include "support/posix/process.hpp"
#include "support/posix/scoped_variables.hpp"

namespace framewire::test {

// The programs that copy and paste on one desktop: xclip, or wl-clipboard on Wayland.
class Copiers {
 public:
  explicit Copiers(Variables variables) : variables_(std::move(variables)) {}

  // These three return once the clipboard has it.
  void copy(const std::string& text) { own(text, text_type()); }
  void copy_picture() { own("\x89PNG " + std::to_string(owners_.size()), "image/png"); }
  // Neither tool can offer two types, so the backend stands in for a password manager.
  void copy_secret(const std::string& text) {
    const ScopedVariables scoped(variables_);
    password_manager_.emplace(
        ClipboardThread::Handlers{native_platform().open_clipboard, [](Clipboard&) {}, [] {}}, Log());
    password_manager_->call([&](Clipboard& clipboard) { clipboard.set({text, true}); });
    if (!holds_secret()) throw std::runtime_error("the secret is not marked");
  }

  // This does not look whether it is there: xclip drops other requests while it hands a long text over.
  void begin_long_copy(const std::string& text) { start_owner(text, text_type()); }

  std::string paste(const std::string& type = "UTF8_STRING") const {
    if (is_wayland())
      return run({"wl-paste", "-n", "--type", type == "UTF8_STRING" ? "text" : type}, variables_).out;
    return run({"xclip", "-o", "-selection", "clipboard", "-t", type}, variables_).out;
  }
  bool comes_to_hold(const std::string& text) const {
    return wait_until([&] { return paste() == text; });
  }
  bool holds_picture() const { return paste("image/png").starts_with("\x89PNG"); }
  bool holds_secret() const { return paste("x-kde-passwordManagerHint") == "secret"; }

 private:
  bool is_wayland() const {
    return variables_.contains("WAYLAND_DISPLAY") && variables_.at("WAYLAND_DISPLAY");
  }

  std::string text_type() const { return is_wayland() ? "text/plain;charset=utf-8" : "UTF8_STRING"; }

  void start_owner(const std::string& bytes, const std::string& type) {
    std::vector<std::string> command{"xclip", "-quiet", "-selection", "clipboard", "-t", type};
    if (is_wayland()) command = {"wl-copy", "--foreground", "--type", type};
    owners_.emplace_back(command, variables_, bytes);
  }

  void own(const std::string& bytes, const std::string& type) {
    start_owner(bytes, type);
    if (!wait_until([&] { return paste(type) == bytes; })) throw std::runtime_error(owners_.back().err());
  }

  Variables variables_;
  std::list<Process> owners_;
  std::optional<ClipboardThread> password_manager_;
};

// With these, a Terminal of xterm's pastes the clipboard on the keys that other programs use.
inline Variables with_paste_keys(Variables variables, const std::filesystem::path& resource_file) {
  write_file(resource_file,
             "*VT100.translations: #override Ctrl<Key>v: insert-selection(CLIPBOARD) \\n"
             "Shift<Key>Insert: insert-selection(CLIPBOARD)\n");
  variables["XENVIRONMENT"] = resource_file;
  return variables;
}

}  // namespace framewire::test
