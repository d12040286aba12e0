#include "algorithms/factors/factors.hpp"

#include "algorithms/factors/host_sieve.hpp"

namespace warpsieve {

void write_factors(const Crew& crew, const Job& job, const TextSink& sink) {
  constexpr double kUsualLineBytes = 50;
  const Task task{.question = "factors",
                  .need = std::nullopt,
                  .output = [&](std::span<const u8> bytes) { sink(files::text_in(bytes)); },
                  .output_bytes_per_number = kUsualLineBytes,
                  .grain = 256 * kKiB};
  add_up(crew, job, task, [](Engine& engine, const Job& share, const files::ByteSink& output) {
    const TextSink text = [&](std::string_view lines) { output(files::bytes_of(lines)); };
    engine.factors() ? engine.factor(share.range, text, share.progress)
                     : factors::sieve_on_host(engine, share.range, text, share.progress);
    return 0;
  });
}

}  // namespace warpsieve
