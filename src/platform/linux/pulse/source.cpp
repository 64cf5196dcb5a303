#include "platform/linux/pulse/source.hpp"

#include <algorithm>
#include <map>
#include <optional>
#include <utility>

namespace framewire::pulse {
namespace {

// A tap that the server keeps refusing is tried again this often.
constexpr Duration kTapRetryInterval = 250ms;

// Notes that the server's devices or playing streams have changed.
class Subscription {
 public:
  explicit Subscription(PulseConnection& connection) {
    const Api& api = connection.api();
    const auto on_event = [](pa_context* /*context*/, pa_subscription_event_type_t /*type*/,
                             std::uint32_t /*index*/,
                             void* flag) noexcept { *static_cast<bool*>(flag) = true; };
    api.pa_context_set_subscribe_callback(connection.context(), on_event, &has_news_);
    callback_ = {connection.context(), [&api](pa_context* context) {
                   api.pa_context_set_subscribe_callback(context, nullptr, nullptr);
                 }};
    constexpr auto kMask = static_cast<pa_subscription_mask_t>(
        PA_SUBSCRIPTION_MASK_SINK | PA_SUBSCRIPTION_MASK_SOURCE | PA_SUBSCRIPTION_MASK_SINK_INPUT);
    connection.finish({api.pa_context_subscribe(connection.context(), kMask, nullptr, nullptr)});
  }
  Subscription(const Subscription&) = delete;
  Subscription& operator=(const Subscription&) = delete;

  bool has_news() const { return has_news_; }
  void forget_news() { has_news_ = false; }

 private:
  bool has_news_ = false;
  std::shared_ptr<pa_context> callback_;
};

class SelectedSource final : public SoundSource {
 public:
  SelectedSource(PulseConnection& connection, std::unique_ptr<Selection> selection)
      : connection_(connection), selection_(std::move(selection)), subscription_(connection) {
    update_taps();
  }

  std::vector<StreamBlock> next(TimePoint deadline) override {
    const auto needs_attention = [](const auto& each) {
      return each.second.stream.has_sound() || each.second.stream.has_ended();
    };
    connection_.run_until(
        [&] { return subscription_.has_news() || std::ranges::any_of(open_, needs_attention); }, deadline);
    if (subscription_.has_news() || selection_->is_outdated() || Clock::now() >= retry_at_) update_taps();
    return take_blocks();
  }

  std::string problem() const override { return selection_->problem(); }

 private:
  struct OpenTap {
    OpenTap(PulseConnection& connection, const Tap& tap, std::uint32_t number, bool is_new_stream)
        : stream(connection, tap), id(number), is_at_start(is_new_stream) {}

    RecordStream stream;
    std::uint32_t id;
    bool is_at_start;  // its next block is the first that the program has played
  };

  void update_taps() {
    subscription_.forget_news();
    retry_at_ = kNever;
    const Survey server = survey(connection_);
    wanted_ = selection_->choose(server);
    for (const Tap& tap : wanted_) {
      if (!open_.contains(tap)) open_tap(tap);
    }
    playing_.emplace();
    for (const SinkInput& input : server.sink_inputs) {
      if (input.sink != PA_INVALID_INDEX) playing_->insert(input.index);
    }
    prepare_for_next_stream(server);
  }

  void open_tap(const Tap& tap) {
    const bool is_new_stream =
        tap.sink_input != PA_INVALID_INDEX && playing_ && !playing_->contains(tap.sink_input);
    const RecordStream& stream =
        open_.try_emplace(tap, connection_, tap, next_id_++, is_new_stream).first->second.stream;
    if (!tap.is_whole_device()) return;
    connection_.await([&] { return stream.is_ready() || stream.has_ended(); });
    if (stream.has_ended()) throw connection_.failure("the sound device is lost");
  }

  // A stream that starts is already playing while its tap is made, so its client connects beforehand.
  void prepare_for_next_stream(const Survey& server) {
    const auto has_all_streams = [](const Tap& tap) {
      return tap.is_whole_device() && tap.use == Tap::Use::kSound;
    };
    if (std::ranges::none_of(wanted_, has_all_streams) &&
        std::ranges::any_of(server.sinks, &Sink::is_pipewire)) {
      connection_.prepare_client();
    }
  }

  // This also closes the taps that have ended or are no longer wanted.
  std::vector<StreamBlock> take_blocks() {
    std::vector<StreamBlock> blocks;
    for (auto each = open_.begin(); each != open_.end();) {
      auto& [tap, open] = *each;
      const bool is_wanted = wanted_.contains(tap);
      if (is_wanted && open.stream.has_ended()) {
        if (tap.is_whole_device()) throw connection_.failure("the sound device is lost");
        retry_at_ = std::min(retry_at_, Clock::now() + kTapRetryInterval);
      }
      const bool is_last = !is_wanted || open.stream.has_ended();
      if (is_last || open.stream.has_sound()) {
        blocks.push_back({open.id, open.stream.take(), is_last, std::exchange(open.is_at_start, false)});
      }
      each = is_last ? open_.erase(each) : std::next(each);
    }
    return blocks;
  }

  PulseConnection& connection_;
  std::unique_ptr<Selection> selection_;
  Subscription subscription_;
  std::set<Tap> wanted_;
  std::optional<std::set<std::uint32_t>> playing_;  // the sink inputs of the last survey
  std::map<Tap, OpenTap> open_;
  std::uint32_t next_id_ = 0;
  TimePoint retry_at_ = kNever;
};

}  // namespace

std::unique_ptr<SoundSource> open_source(PulseConnection& connection, std::unique_ptr<Selection> selection) {
  return std::make_unique<SelectedSource>(connection, std::move(selection));
}

}  // namespace framewire::pulse
