#include "platform/linux/portal/source.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <utility>

#include "platform/linux/portal/mosaic.hpp"
#include "platform/linux/portal/stream_reader.hpp"

namespace framewire::portal {
namespace {

// A stream that has agreed on no format within this time is given up.
constexpr Duration kFormatTimeout = 5s;
constexpr Duration kCatchUpTimeout = 2s;
constexpr Duration kCatchUpStep = 20ms;

class PortalSource : public Source {
 public:
  PortalSource(std::shared_ptr<Share> share, std::shared_ptr<StreamAreas> areas, const SourceRequest& request)
      : share_(std::move(share)), areas_(std::move(areas)), options_(request.options), stop_(request.stop) {
    if (share_->streams().size() > 1) mosaic_.emplace(share_->granted());
    for (Stream& stream : share_->streams()) {
      readers_.emplace_back(stream, mosaic_ ? CaptureOptions() : options_, share_->has_shown());
    }
    const TimePoint deadline = Clock::now() + kFormatTimeout;
    while (!(share_->is_live() && std::ranges::all_of(readers_, &StreamReader::has_format))) {
      if (!share_->wait(deadline)) break;
    }
  }

  std::optional<Grab> next(TimePoint deadline) override {
    while (true) {
      TimePoint wake_at = kNever;
      if (share_->is_live()) {
        if (std::optional<Grab> grab = mosaic_ ? poll_all() : poll_one()) {
          share_->note_picture();
          return grab;
        }
        for (const StreamReader& reader : readers_) wake_at = std::min(wake_at, reader.next_poll());
      }
      if (stop_.stop_requested() || is_interrupted_.exchange(false)) return std::nullopt;
      const bool woken = share_->wait(std::min(deadline, wake_at));
      if (!woken && wake_at >= deadline) return std::nullopt;
    }
  }

  void interrupt() override {
    is_interrupted_ = true;
    share_->wake();
  }

  // A reader that has lost a picture gets the next only by restarting its stream, which takes a moment.
  void catch_up(const Deliver& deliver) override {
    const TimePoint deadline = Clock::now() + kCatchUpTimeout;
    TimePoint until = Clock::now();
    do {
      if (std::optional<Grab> grab = next(until)) deliver(*grab);
      until = Clock::now() + kCatchUpStep;
    } while (!std::ranges::all_of(readers_, &StreamReader::is_current) && until < deadline &&
             !stop_.stop_requested());
  }

  SourceInfo info() const override {
    const bool uses_dma_buf = std::ranges::all_of(readers_, &StreamReader::uses_dma_buf);
    return {.refresh_hz = std::ranges::max_element(readers_, {}, &StreamReader::refresh_hz)->refresh_hz(),
            .wait_method = uses_dma_buf ? "PipeWire buffers (DMA-BUF)" : "PipeWire buffers"};
  }

  bool suspend() override {
    for (StreamReader& reader : readers_) reader.suspend();
    if (mosaic_) mosaic_.emplace(share_->granted());
    return true;
  }

 private:
  // With control there is no region, so the grab is the whole stream.
  std::optional<Grab> poll_one() {
    std::optional<Grab> grab = readers_.front().poll();
    if (grab && areas_) areas_->set(std::array{grab->pixels.bounds()});
    return grab;
  }

  std::optional<Grab> poll_all() {
    for (std::size_t index = 0; index < readers_.size(); ++index) {
      if (const std::optional<Grab> part = readers_[index].poll()) mosaic_->add(index, *part);
    }
    std::optional<Grab> grab = mosaic_->take(options_);
    if (grab && areas_) areas_->set(mosaic_->areas());
    return grab;
  }

  std::shared_ptr<Share> share_;
  std::shared_ptr<StreamAreas> areas_;
  CaptureOptions options_;
  std::stop_token stop_;
  std::atomic<bool> is_interrupted_ = false;
  std::deque<StreamReader> readers_;
  std::optional<Mosaic> mosaic_;  // only for several streams
};

}  // namespace

std::unique_ptr<Source> make_source(std::shared_ptr<Share> share, std::shared_ptr<StreamAreas> areas,
                                    const SourceRequest& request) {
  return std::make_unique<PortalSource>(std::move(share), std::move(areas), request);
}

}  // namespace framewire::portal
