#include "obs/obs.hpp"

#include <thread>

namespace framewire::test {

namespace fs = std::filesystem;

Obs::Obs(const nlohmann::json& source_settings) {
  write_settings(source_settings);
  Variables variables = display_.variables();
  variables.insert({{"HOME", home_.path().string()},
                    {"XDG_CONFIG_HOME", std::nullopt},
                    {"XDG_RUNTIME_DIR", home_.path().string()},
                    {"LIBGL_ALWAYS_SOFTWARE", "1"},
                    {"QT_QPA_PLATFORM", "xcb"}});
  process_.emplace(Words{"obs", "--multi", "--disable-updater", "--disable-missing-files-check", "--profile",
                         "test", "--collection", "test"},
                   variables);
}

void Obs::write_settings(const nlohmann::json& source_settings) const {
  const fs::path config = home_ / ".config/obs-studio";
  const auto write = [&](const fs::path& name, const std::string& text) {
    fs::create_directories((config / name).parent_path());
    write_file(config / name, text);
  };
  write("plugins/framewire-obs/bin/64bit/framewire-obs.so", read_file(FRAMEWIRE_PLUGIN));
  write("global.ini",
        "[General]\nFirstRun=true\nLastVersion=486539266\nConfirmOnExit=false\n[BasicWindow]\nPreviewEnabled="
        "false\n");
  write("basic/profiles/test/basic.ini",
        "[General]\nName=test\n[Video]\nBaseCX=320\nBaseCY=180\nOutputCX=320\nOutputCY=180\nFPSCommon=30\n"
        "[Output]\nFilenameFormatting=recording\nOverwriteIfExists=true\n"
        "[SimpleOutput]\nRecFormat=mkv\nPreset=ultrafast\nFilePath=" +
            home_.path().string() + '\n');
  nlohmann::json collection = nlohmann::json::parse(R"({
    "name": "test", "current_scene": "scene", "current_program_scene": "scene",
    "sources": [
      {"id": "framewire_source", "name": "game"},
      {"id": "scene", "name": "scene", "settings": {"items": [{"name": "game", "visible": true, "align": 5,
        "scale": {"x": 1, "y": 1}, "bounds_type": 1, "bounds": {"x": 320, "y": 180}}]}}]})");
  collection["sources"][0]["settings"] = source_settings;
  collection["modules"]["scripts-tool"][0]["path"] = FRAMEWIRE_OBS_SCRIPT;
  write("basic/scenes/test.json", collection.dump());
}

std::string Obs::call(const std::string& lua) const {
  write_file(home_ / "answer", "");
  write_file(home_ / "draft", lua);
  fs::rename(home_ / "draft", home_ / "request");
  std::string answer;
  if (!wait_until([&] { return (answer = read_file(home_ / "answer")).ends_with('\n'); }, 3 * kTimeout)) {
    throw std::runtime_error("OBS does not answer: " + process_->out() + process_->err());
  }
  return answer;
}

testing::AssertionResult Obs::comes_to_give(const std::string& lua, std::string_view part) const {
  std::string answer;
  return testing::AssertionResult(wait_until([&] { return has(answer = call("return " + lua), part); }))
         << answer;
}

std::string Obs::record(Duration length) const {
  call("obs.obs_frontend_recording_start()");
  EXPECT_TRUE(comes_to_give("obs.obs_frontend_recording_active()", "true"));
  std::this_thread::sleep_for(length);
  call("obs.obs_frontend_recording_stop()");
  EXPECT_TRUE(comes_to_give("obs.obs_frontend_recording_active()", "false"));
  // The file is written by a process of its own.
  EXPECT_TRUE(wait_until([&] {
    return run({"pgrep", "-P", std::to_string(process_->pid()), "mux"}).out.empty();
  }));
  return home_ / "recording.mkv";
}

// Not by SIGINT: OBS 29.0 closes its window inside the signal handler, and crashes if it was painting.
testing::AssertionResult Obs::quits() {
  Outcome keys;
  // OBS ignores its shortcuts until its window has taken the focus.
  wait_until([&] {
    keys = run({"xdotool", "search", "--onlyvisible", "--name", "^OBS ", "windowfocus", "--sync", "key",
                "--window", "0", "ctrl+q"},
               display_.variables());
    return process_->wait(5s).has_value();
  });
  const int exit_code = process_->wait(0s).value_or(-1);
  return testing::AssertionResult(exit_code == 0)
         << "exit code " << exit_code << ": " << keys.err << process_->err();
}

}  // namespace framewire::test
