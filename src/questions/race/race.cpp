// A unit does not know the lead that it starts with, so each stage of a race has two phases. The
// first finds how far each tile can move the lead. That leaves a few close stretches in which the
// lead may pass zero, and the second walks through those.
#include "questions/race/race.hpp"

#include <fmt/format.h>

#include <bit>
#include <numeric>

#include "matches/sieve_phase.hpp"
#include "matches/stages.hpp"
#include "math/wheel.hpp"
#include "questions/race/walk.hpp"
#include "questions/tally/residues.hpp"
#include "sieve/wrong_result.hpp"

namespace warpsieve {
namespace {

using namespace races;

constexpr Staging kStaging{.first_width = u64{1} << 32, .growth = 8};
constexpr u64 kSamples = 1024;
constexpr u64 kMostStageTiles = 1U << 14;

std::vector<ClassMask> masks_for(const Race& race) {
  std::vector<ClassMask> masks(race.modulus / std::gcd(race.modulus, kWordWidth));
  const auto set_class = [&](u64 residue, u64 ClassMask::*mask) {
    for (u64 number = residue; number < masks.size() * kWordWidth; number += race.modulus) {
      const auto offset = static_cast<u32>(number % kWordWidth);
      if (is_on_wheel(offset, kByteWidth))
        masks[number / kWordWidth].*mask |= u64{1} << first_bit_from(offset);
    }
  };
  set_class(race.first, &ClassMask::first);
  set_class(race.second, &ClassMask::second);
  return masks;
}

struct CloseStretch {
  Range range;
  i64 lead_before = 0;
  i64 lead_after = 0;

  void serialize(auto& archive) { archive(range, lead_before, lead_after); }
};

struct UnitSwings {
  Range range;
  std::vector<Swing> tiles;

  void serialize(auto& archive) { archive(range, tiles); }
};

// What the first phase finds.
struct Course {
  i64 lead = 0;
  std::vector<CloseStretch> close;
  std::vector<Lead> samples;

  void serialize(auto& archive) { archive(lead, close, samples); }
};

class Stage {
 public:
  Stage(const Race& race, std::span<const ClassMask> masks, Range job, Range own)
      : race_(race),
        masks_(masks),
        range_(own),
        sample_words_(std::bit_floor(divide_up(words_covering(job), kSamples))),
        tile_words_(std::min(
            sample_words_,
            std::max<u64>(std::bit_ceil(words_covering(own) / kMostStageTiles), kMostTileWords))) {}

  Phase<Course, UnitSwings> first_phase(const std::string& question) const {
    PhaseSpec spec = sieve_spec({question, range_});
    spec.grain = tile_words_ * kWordWidth;
    spec.share = 0.98;
    return {spec, std::bind_front(&Stage::start_swings, this),
            std::bind_front(&Stage::merge, this)};
  }

  // Its indices are those of the stretches.
  Phase<NoResult> second_phase(const std::string& question, std::span<const CloseStretch> close,
                               const files::ByteSink& sink) const {
    const auto start = [this, close](const Engine& engine, Range indices) {
      const SwingFinder finder = (engine.gpu ? start_on_gpu : start_on_host)(
          engine, {close[indices.start].range.start, close[indices.stop].range.stop}, masks_,
          Walk::kTileWords);
      return Worker<NoResult>{[this, close, finder](const WorkUnit& unit) {
        for (u64 index = unit.indices.start; index <= unit.indices.stop; ++index)
          walk(finder, close[index], unit, index);
        return NoResult{};
      }};
    };
    return {{.id = fmt::format("{}, close from {}", question, range_.start),
             .indices = {0, close.size() - 1},
             .output = {sink, 1024, true}},
            start};
  }

 private:
  Worker<UnitSwings> start_swings(const Engine& engine, Range indices) const {
    const auto short_words = static_cast<u32>(std::min<u64>(tile_words_, kMostTileWords));
    const SwingFinder finder =
        (engine.gpu ? start_on_gpu : start_on_host)(engine, indices, masks_, short_words);

    const auto run = [=, this](const WorkUnit& unit) {
      UnitSwings part{unit.indices, std::vector<Swing>(tile_count(unit.indices, tile_words_))};
      for (const u64 prime : kPrimesWithoutBits) {
        const int step = unit.indices.contains(prime) ? race_.step_for(prime) : 0;
        part.tiles.front().append(ShortSwing{step, std::min(step, 0), std::max(step, 0)});
      }
      const u64 first_tile = unit.indices.start / kWordWidth / tile_words_;
      const int shift = std::countr_zero(tile_words_ / short_words);
      const SwingSink take = [&](const SwingPiece& piece) {
        u64 index = piece.range.start / kWordWidth / short_words;
        for (const ShortSwing& swing : piece.tiles)
          part.tiles[(index++ >> shift) - first_tile].append(swing);
      };
      finder.run({unit.indices, unit.progress}, take);
      return part;
    };
    return {run, usual_chunk_width(*finder.sieve, indices)};
  }

  void merge(Course& course, const UnitSwings& part) const {
    // Starting a sieve anew costs about as much as going on for this many numbers.
    const u64 joined_within = u64{64} * square_root(range_.stop);
    Range rest = part.range;
    for (const Swing& swing : part.tiles) {
      const Range tile = first_words(rest, tile_words_ - rest.start / kWordWidth % tile_words_);
      if (!swing.keeps_sign_of(course.lead)) {
        if (course.close.empty() || tile.start - course.close.back().range.stop > joined_within)
          course.close.push_back({tile, course.lead});
        course.close.back().range.stop = tile.stop;
        course.close.back().lead_after = course.lead + swing.net;
      }
      course.lead += swing.net;
      if (tile.stop == range_.stop || ((tile.stop / kWordWidth + 1) & (sample_words_ - 1)) == 0)
        course.samples.push_back({tile.stop, course.lead});
      rest.start = tile.stop + 1;
    }
  }

  void walk(const SwingFinder& finder, const CloseStretch& close, const WorkUnit& unit,
            u64 index) const {
    Walk walk(race_, masks_, close.lead_before);
    const auto report = [&](Range /*done*/) {
      if (unit.progress) unit.progress({index, index});
    };
    finder.run({close.range, report}, [&](const SwingPiece& piece) {
      if (const std::vector<u64> changes = walk.pass(piece); !changes.empty())
        unit.output(files::bytes_of(changes));
    });
    if (walk.lead() != close.lead_after) {
      throw WrongResult(fmt::format("two sieves of {} to {} gave different leads",
                                    close.range.start, close.range.stop));
    }
  }

  const Race& race_;
  std::span<const ClassMask> masks_;
  Range range_;
  u64 sample_words_;  // both are powers of two
  u64 tile_words_;
};

}  // namespace

Race::Race(u64 given_modulus, u64 first_residue, u64 second_residue)
    : modulus(static_cast<u32>(given_modulus)),
      first(static_cast<u32>(first_residue)),
      second(static_cast<u32>(second_residue)) {
  if (given_modulus < 2 || given_modulus > kLargestModulus) {
    throw RequestError(fmt::format("the modulus of a race is {}, and must be from 2 to {}",
                                   given_modulus, kLargestModulus));
  }
  if (const u64 larger = std::max(first_residue, second_residue); larger >= given_modulus)
    throw RequestError(fmt::format("the residue {} must be below the modulus {}", larger, modulus));
  if (first == second) throw RequestError("a race needs two different residues");
}

std::vector<Lead> run_race(const Scheduler& scheduler, Range range, const Race& race,
                           const PairSink& change) {
  const std::string question =
      fmt::format("race --mod {} --between {} {}", race.modulus, race.first, race.second);
  scheduler.engine().coverage.require(range);
  scheduler.name_job(question, range);
  const std::vector<ClassMask> masks = masks_for(race);

  // A stretch does not know who led last before it.
  std::optional<u64> leader;
  const files::ByteSink sink = reading_pairs([&](u64 prime, u64 residue) {
    if (std::exchange(leader, residue) != residue) change(prime, residue);
  });

  std::vector<Lead> samples;
  for_each_stage(scheduler, range, kStaging, [&](WideRange own) {
    const Stage stage(race, masks, range, own.narrow().value());
    Course course{.lead = samples.empty() ? 0 : samples.back().lead};
    scheduler.run(stage.first_phase(question), course);
    if (!course.close.empty()) scheduler.run(stage.second_phase(question, course.close, sink));
    samples.insert(samples.end(), course.samples.begin(), course.samples.end());
  });
  return samples;
}

}  // namespace warpsieve
