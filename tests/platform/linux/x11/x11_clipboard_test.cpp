#include "platform/linux/x11/clipboard.hpp"
#include "platform/linux/x11/x11_client.hpp"
#include "support/posix/scoped_variables.hpp"

namespace framewire::test {
namespace {

void take_selection(const X11Client& program, const char* name) {
  const xcb_window_t window = program.open_window({0, 0, 1, 1}, "");
  xcb_set_selection_owner(program.get(), window, program.display().atom(name), XCB_CURRENT_TIME);
  program.sync();
}

TEST(X11Clipboard, AManagersTakeoverOfADepartedProgramsTextIsNoCopy) {
  for (const char* role : {"CLIPBOARD_MANAGER", "WM_S0"}) {
    const Xvfb server;
    const ScopedVariables variables(server.variables());
    const X11Client manager(server.display());
    take_selection(manager, role);
    const std::unique_ptr<Clipboard> clipboard = x11::open_clipboard({});
    const auto has_copy = [&] {
      clipboard->wake();
      return clipboard->wait_for_copy();
    };
    // All in one batch of requests, so that no time passes in between.
    const auto empty_and_take = [&](const X11Client& program) {
      const xcb_window_t window = program.open_window({0, 0, 1, 1}, "");
      const xcb_atom_t selection = program.display().atom("CLIPBOARD");
      for (const xcb_window_t owner : {xcb_window_t{XCB_NONE}, window}) {
        xcb_set_selection_owner(program.get(), owner, selection, XCB_CURRENT_TIME);
      }
      program.sync();
    };

    const X11Client program(server.display());
    take_selection(program, "CLIPBOARD");
    EXPECT_TRUE(has_copy());
    empty_and_take(manager);
    EXPECT_FALSE(has_copy()) << role;
    empty_and_take(program);
    EXPECT_TRUE(has_copy()) << "an ordinary program";
    take_selection(manager, "CLIPBOARD");
    EXPECT_TRUE(has_copy()) << "an entry that the user picks from the manager's history";
  }
}

}  // namespace
}  // namespace framewire::test
