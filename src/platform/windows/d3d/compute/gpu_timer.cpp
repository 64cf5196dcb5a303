#include "platform/windows/d3d/compute/gpu_timer.hpp"

namespace framewire::win32 {

GpuTimer::GpuTimer(const Gpu& gpu)
    : gpu_(gpu),
      clock_(make_query(D3D11_QUERY_TIMESTAMP_DISJOINT)),
      start_(make_query(D3D11_QUERY_TIMESTAMP)),
      finish_(make_query(D3D11_QUERY_TIMESTAMP)) {}

ComPtr<ID3D11Query> GpuTimer::make_query(D3D11_QUERY kind) const {
  const D3D11_QUERY_DESC description{kind};
  ComPtr<ID3D11Query> query;
  gpu_.check("CreateQuery", gpu_.device()->CreateQuery(&description, &query));
  return query;
}

void GpuTimer::begin() {
  gpu_.context().Begin(clock_.Get());
  gpu_.context().End(start_.Get());
}

void GpuTimer::end() {
  gpu_.context().End(finish_.Get());
  gpu_.context().End(clock_.Get());
  busy_ = true;
}

std::optional<Duration> GpuTimer::read() {
  const auto get = [this](const ComPtr<ID3D11Query>& query, auto& value) {
    const HRESULT result =
        gpu_.context().GetData(query.Get(), &value, sizeof value, D3D11_ASYNC_GETDATA_DONOTFLUSH);
    if (result != S_FALSE) gpu_.check("GetData", result);
    return result == S_OK;
  };
  D3D11_QUERY_DATA_TIMESTAMP_DISJOINT clock{};
  UINT64 start_ticks = 0;
  UINT64 finish_ticks = 0;
  if (!busy_ || !get(clock_, clock) || !get(start_, start_ticks) || !get(finish_, finish_ticks))
    return std::nullopt;
  busy_ = false;
  if (clock.Disjoint || clock.Frequency == 0 || finish_ticks < start_ticks) return std::nullopt;
  return from_seconds(static_cast<double>(finish_ticks - start_ticks) / static_cast<double>(clock.Frequency));
}

}  // namespace framewire::win32
