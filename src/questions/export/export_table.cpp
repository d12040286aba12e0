#include "questions/export/export_table.hpp"

#include <fmt/format.h>

#include "matches/phases.hpp"
#include "platform/files/background_writer.hpp"
#include "platform/files/checksum.hpp"
#include "questions/export/indexer.hpp"
#include "schedule/checkpoints/checkpoint.hpp"
#include "warpsieve/errors.hpp"

namespace warpsieve::tables {
namespace {

using files::bytes_of;

// Enough for a host engine to sieve its next chunk while the last is written.
constexpr u64 kWriteBehindBytes = 64 * kMiB;

// A worker's copy keeps its buffer from unit to unit.
struct Encoder {
  Layout layout;
  files::Bytes encoded;

  NoResult operator()(const SieveUnit& unit) {
    const Codec codec(layout);
    read_bits(unit.sieve, unit.stretch, [&](const PrimeBits& bits) {
      std::span<const u8> bytes = bytes_of(bits.words, bits.size());
      if (layout != Layout::kMod30) {
        encoded.resize(u64{bits.size()} * codec.bytes_per_word());
        codec.encode(bits, encoded.data(), unit.engine.threads);
        bytes = encoded;
      }
      unit.output(bytes.subspan(bits.range.start % kWordWidth / byte_width(layout),
                                bytes_covering(bits.range, layout)));
    });
    return {};
  }
};

// Gives the sink the range's bits. With an indexer, the header goes first.
void write_bits(const Scheduler& scheduler, Range range, const Header& header, Indexer* indexer,
                const files::ByteSink& sink) {
  std::optional<files::BackgroundWriter> background;
  try {
    // A GPU goes on sieving while the sink is busy.
    if (!scheduler.engine().gpu) background.emplace(sink, kWriteBehindBytes);
  } catch (const MachineError&) {
    // The system has no thread to spare, so this one writes too.
  }
  const auto write = [&](std::span<const u8> bytes) {
    background ? background->write(bytes) : sink(bytes);
  };
  Indexer::State unused;
  Indexer::State& state = indexer != nullptr ? indexer->state() : unused;
  const auto output = [&](std::span<const u8> bytes) {
    if (indexer != nullptr) {
      if (indexer->is_empty()) write(bytes_of(&header, 1));
      indexer->add(bytes);
    }
    write(bytes);
  };
  const SieveJob job{.id = fmt::format("export --layout {}{}", name_of(header.layout),
                                       indexer != nullptr ? "" : " --raw"),
                     .range = range,
                     .output = {output, 1.0 / byte_width(header.layout)}};
  auto phase = sieve_phase<Indexer::State>(job, Encoder{header.layout},
                                           [](Indexer::State& /*state*/, NoResult /*part*/) {});
  phase.spec.before_saving = [&] {
    if (background) background->finish();
    if (indexer != nullptr) indexer->spill();
  };
  if (indexer != nullptr)
    phase.spec.check_resumed = [&](Range /*done*/) { indexer->check_resumed(); };
  scheduler.run(phase, state);
  if (background) background->finish();
}

}  // namespace

void export_bits(const Scheduler& scheduler, Range range, Layout layout,
                 const files::ByteSink& sink) {
  write_bits(scheduler, range, {.layout = layout, .range = range}, nullptr, sink);
}

u64 export_table(const Scheduler& scheduler, Range range, Layout layout,
                 const files::ByteSink& sink, u64 block_bytes) {
  Header header{.layout = layout, .range = range, .block_bytes = block_bytes};
  header.checksum = header.expected_checksum();
  Indexer indexer(header, scheduler.engine().threads, scheduler.checkpoint());
  write_bits(scheduler, range, header, &indexer, sink);

  files::RunningChecksum checksum;
  checksum.add(bytes_of(&header, 1));
  const files::ByteSink checked_sink = [&](std::span<const u8> bytes) {
    checksum.add(bytes);
    sink(bytes);
  };
  checked_sink(files::Bytes(header.index_offset() - sizeof(Header) - header.bit_bytes()));
  Trailer trailer{indexer.finish(checked_sink) + count_primes_without_bits(range, layout), 0};
  checksum.add(bytes_of(&trailer.primes, 1));
  trailer.checksum = checksum.value();
  sink(bytes_of(&trailer, 1));
  return trailer.primes;
}

}  // namespace warpsieve::tables
