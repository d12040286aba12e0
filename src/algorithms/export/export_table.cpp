#include "algorithms/export/export_table.hpp"

#include <fmt/core.h>

#include "algorithms/export/indexer.hpp"
#include "platform/files/background_writer.hpp"
#include "platform/files/checksum.hpp"
#include "schedule/checkpoints/checkpoint.hpp"

namespace warpsieve::tables {
namespace {

using files::bytes_of;

// Enough for a host engine to sieve its next chunk while the last is written.
constexpr u64 kWriteBehindBytes = 64 * kMiB;

// A worker's copy keeps its buffer from share to share.
struct Encoder {
  Layout layout;
  files::Bytes encoded;

  int operator()(Engine& engine, const Job& share, const files::ByteSink& output) {
    const Codec codec(layout);
    read_bits(engine, share, [&](const PrimeBits& bits) {
      std::span<const u8> bytes = bytes_of(bits.words, bits.size());
      if (layout != Layout::kMod30) {
        encoded.resize(u64{bits.size()} * codec.bytes_per_word());
        codec.encode(bits, encoded.data(), engine.threads());
        bytes = encoded;
      }
      output(bytes.subspan(bits.range.start % kWordWidth / byte_width(layout),
                           bytes_covering(bits.range, layout)));
    });
    return 0;
  }
};

// Gives the sink the range's bits. With an indexer, the header goes first.
void write_bits(const Crew& crew, const Job& job, const Header& header, Indexer* indexer,
                const files::ByteSink& sink) {
  std::optional<files::BackgroundWriter> background;
  if (!crew.first().works_ahead()) background.emplace(sink, kWriteBehindBytes);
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
  const auto settle = [&](Indexer::State& /*state*/) {
    if (background) background->finish();
    if (indexer != nullptr) indexer->shelve();
  };
  const Task task{.question = fmt::format("export --layout {}{}", name_of(header.layout),
                                          indexer != nullptr ? "" : " --raw"),
                  .output = output,
                  .output_bytes_per_number = 1.0 / byte_width(header.layout)};
  run_task(
      crew, job, task, state, Encoder{header.layout}, [](Indexer::State&, int) {}, settle);
  if (background) background->finish();
}

}  // namespace

void export_bits(const Crew& crew, const Job& job, Layout layout, const files::ByteSink& sink) {
  write_bits(crew, job, {.layout = layout, .range = job.range}, nullptr, sink);
}

u64 export_table(const Crew& crew, const Job& job, Layout layout, const files::ByteSink& sink,
                 u64 block_bytes) {
  Header header{.layout = layout, .range = job.range, .block_bytes = block_bytes};
  header.checksum = header.expected_checksum();
  Indexer indexer(header, crew.first().threads(), crew.checkpoint);
  write_bits(crew, job, header, &indexer, sink);

  files::RunningChecksum checksum;
  checksum.add(bytes_of(&header, 1));
  const files::ByteSink checked_sink = [&](std::span<const u8> bytes) {
    checksum.add(bytes);
    sink(bytes);
  };
  checked_sink(files::Bytes(header.index_offset() - sizeof(Header) - header.bit_bytes()));
  Trailer trailer{indexer.finish(checked_sink) + count_primes_without_bits(job.range, layout), 0};
  checksum.add(bytes_of(&trailer.primes, 1));
  trailer.checksum = checksum.value();
  sink(bytes_of(&trailer, 1));
  return trailer.primes;
}

}  // namespace warpsieve::tables
