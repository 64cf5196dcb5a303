// The simulation as a d3d11.dll, to put beside the unmodified program. Each line on standard input is a
// command, and is answered with "done" on standard error.

#include <cstdio>
#include <iostream>
#include <sstream>

#include "platform/windows/sim/machine.hpp"

namespace framewire::sim {
namespace {

// program_test.py has the same formula.
Image pattern(Size size, int step) {
  Image picture(size);
  for (int y = 0; y < size.height; ++y) {
    for (int x = 0; x < size.width; ++x) *picture.view().at({x, y}) = (x & 255) << 16 | (y & 255) << 8 | step;
  }
  return picture;
}

void obey(const std::string& line) {
  std::istringstream words(line);
  std::string command;
  words >> command;
  const auto number = [&] {
    long long value = 0;
    words >> value;
    return static_cast<int>(value);
  };
  if (command == "paint") {
    machine().show(pattern(machine().size(), number()).view(), rect_of(machine().size()));
  } else if (command == "mode") {
    const Monitor monitor{.area = {0, 0, number(), number()}, .rotation = static_cast<Rotation>(number())};
    machine().plug({monitor}, pattern(monitor.area.size(), 0).view());
  } else if (command == "fail") {
    std::string call;
    words >> call;
    machine().fail(call, number(), Machine::kForever);
  } else if (command == "lock") {
    machine().set_lock(static_cast<Lock>(number()));
  } else if (command == "lose") {
    machine().lose_access();
  } else if (command == "remove") {
    machine().remove_devices(DXGI_ERROR_DEVICE_REMOVED);
  } else {
    breach("an unknown command: " + line);
  }
}

}  // namespace
}  // namespace framewire::sim

// Only so that the program's import resolves; the simulation then takes that over.
extern "C" __declspec(dllexport) HRESULT D3D11CreateDevice() { return E_NOTIMPL; }

// The machine is never destroyed: the program may use it until its very end.
extern "C" BOOL WINAPI DllMain(HINSTANCE /*module*/, DWORD reason, void* /*reserved*/) {
  using namespace framewire::sim;
  if (reason != DLL_PROCESS_ATTACH) return TRUE;
  new Machine(std::vector{Monitor{{0, 0, 320, 200}}});
  obey("paint 0");
  const auto serve_commands = [](void* /*unused*/) -> DWORD {
    for (std::string line; std::getline(std::cin, line);) {
      obey(line);
      std::fputs("done\n", stderr);
      std::fflush(stderr);
    }
    return 0;
  };
  CloseHandle(CreateThread(nullptr, 0, serve_commands, nullptr, 0, nullptr));
  return TRUE;
}
