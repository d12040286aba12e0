#pragma once

#include <map>

#include "api/callers_device.hpp"
#include "api/select.hpp"
#include "warpsieve/warpsieve.hpp"

namespace warpsieve::detail {

/// A Sieve's engines. Each is started when it is first needed.
class Engines {
 public:
  explicit Engines(Options options);

  void open_table(const std::string& path);
  bool has_table() const { return table_.has_value(); }

  /// `device` must outlive all use of what these give.
  Crew crew_for(const Workload& work, CallersDevice& device);
  Engine& engine_on_current_device(CallersDevice& device);

  /// A job that tells the caller of its progress.
  Job job(Range range, CallersDevice& device) const;

 private:
  bool prefers_gpu(const Workload& work) const;
  void start_gpus(CallersDevice& device);

  Options options_;
  EngineOptions engine_options_;
  std::optional<Selection> table_;
  std::optional<Selection> cpu_;
  std::optional<Selection> gpus_;
  bool gpu_has_failed_ = false;
  std::map<int, std::unique_ptr<Engine>> on_device_;
};

}  // namespace warpsieve::detail
