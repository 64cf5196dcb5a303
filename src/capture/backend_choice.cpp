#include "capture/backend_choice.hpp"

#include <algorithm>

#include <fmt/format.h>

namespace framewire {
namespace {

bool suits_auto(const Backend::Traits& traits) { return traits.unsuitable.empty() && !traits.only_by_name; }

// Lets a candidate be the stand-in too.
class BorrowedBackend : public Backend {
 public:
  explicit BorrowedBackend(Backend& backend) : backend_(backend) {}

  Traits traits() const override { return backend_.traits(); }
  std::vector<MonitorInfo> monitors() override { return backend_.monitors(); }
  std::vector<WindowInfo> windows() override { return backend_.windows(); }
  std::unique_ptr<Source> open(const SourceRequest& request) override { return backend_.open(request); }
  std::string target() const override { return backend_.target(); }

 private:
  Backend& backend_;
};

// Moves the backends that options.backend allows out of `offered`. The other backends keep their places.
Backends take_chosen(Backends& offered, const CaptureOptions& options) {
  Backends chosen;
  std::string passed_over;
  const bool automatic = options.backend == "auto";
  for (auto& backend : offered) {
    const Backend::Traits traits = backend->traits();
    if (automatic && traits.only_by_name) continue;
    if (automatic ? traits.unsuitable.empty() : traits.name == options.backend) {
      chosen.push_back(std::move(backend));
    } else {
      passed_over += automatic ? fmt::format("; {}: {}", traits.name, traits.unsuitable) : ", " + traits.name;
    }
  }
  if (!chosen.empty()) return chosen;
  if (automatic) throw Error(ErrorCode::kNoBackend, "no backend can capture this desktop" + passed_over);
  throw UsageError(
      fmt::format("this build has no backend '{}'; choose auto{}", printable(options.backend), passed_over));
}

}  // namespace

Backends choose_backends(const Platform& platform, const CaptureOptions& options) {
  Backends offered = platform.make_backends(options);
  return take_chosen(offered, options);
}

BackendChoice choose_with_stand_in(const Platform& platform, const CaptureOptions& options) {
  Backends offered = platform.make_backends(options);
  const auto found = std::ranges::find_if(
      offered, [](const auto& backend) { return backend->traits().prompt && suits_auto(backend->traits()); });
  Backend* const stand_in = found == offered.end() ? nullptr : found->get();

  BackendChoice choice{.candidates = take_chosen(offered, options)};
  if (stand_in == nullptr) return choice;
  const auto left_over = std::ranges::find(offered, stand_in, &std::unique_ptr<Backend>::get);
  if (left_over != offered.end()) {
    choice.stand_in = std::move(*left_over);
  } else {
    choice.stand_in = std::make_unique<BorrowedBackend>(*stand_in);
  }
  return choice;
}

Targets find_targets(const Platform& platform, const std::string& backend) {
  const CaptureOptions options{.backend = backend};
  // The choice throws for an unknown name.
  if (backend != "auto") choose_backends(platform, options);

  Targets targets;
  std::optional<std::string> silence;
  for (const auto& each : platform.make_backends(options)) {
    const Backend::Traits traits = each->traits();
    const bool wanted = backend == "auto" ? suits_auto(traits) : traits.name == backend;
    targets.backends.push_back({traits.name, traits.unsuitable});
    try {
      std::vector<MonitorInfo> monitors = each->monitors();
      if (wanted && targets.monitors.empty()) targets.monitors = std::move(monitors);
      if (wanted && targets.windows.empty()) targets.windows = each->windows();
    } catch (const SourceFailure& failure) {
      targets.backends.back().problem = printable(failure.what());
      if (wanted && failure.code() == ErrorCode::kDisplaySilent) silence = targets.backends.back().problem;
    }
  }
  // Empty lists would claim that there is nothing to capture.
  if (silence && targets.monitors.empty()) throw Error(ErrorCode::kDisplaySilent, *silence);
  return targets;
}

}  // namespace framewire
