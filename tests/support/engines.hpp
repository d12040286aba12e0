#pragma once

#include "api/select.hpp"
#include "support/wrapped_engine.hpp"

namespace warpsieve::test {

/// Engines with small chunks of these widths, and so with small shares.
inline Selection engines_with_chunks(std::initializer_list<u64> widths) {
  Selection selection;
  for (const u64 width : widths)
    selection.engines.push_back(std::make_unique<WrappedEngine>(width));
  return selection;
}

inline std::unique_ptr<Engine> cpu_engine() {
  return std::move(select_engines({EngineChoice::kCpu}, {}).engines.front());
}

struct Interrupted {};

/// A job that throws Interrupted once it has passed `number`.
inline Job interrupted_after(Range range, u64 number) {
  return {range, [number](Range done) {
            if (done.stop > number) throw Interrupted();
          }};
}

}  // namespace warpsieve::test
