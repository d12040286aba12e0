#include "api/rechecked_engine.hpp"

#include <fmt/core.h>

#include "platform/files/checksum.hpp"
#include "sieve/chunks.hpp"
#include "sieve/cpu/cpu_engine.hpp"
#include "sieve/host_folds.hpp"

namespace warpsieve {
namespace {

constexpr u64 kJudgeBytes = 256 * kMiB;
constexpr u32 kMostJudgeThreads = 16;  // which that memory serves at any height

// A job that gives this much for a chunk needs the host's cores, and checks then rest in between.
constexpr u64 kBusyBytes = 8 * kMiB;
constexpr double kRestPerCheck = 100;

struct Abandoned {};

class Fingerprint {
 public:
  template <class T>
  void add(const T* values, u64 count) {
    checksum_.add(files::bytes_of(values, count));
    bytes_ += count * sizeof(T);
  }

  u64 bytes() const { return bytes_; }
  std::string text() const { return fmt::format("checksum {:016x}", checksum_.value()); }

 private:
  files::RunningChecksum checksum_;
  u64 bytes_ = 0;
};

std::string fingerprint_of(const FoldResult& result) {
  Fingerprint print;
  print.add(&result.summary, 1);
  print.add(result.counters.data(), result.counters.size());
  print.add(result.first_bit_complements.data(), result.first_bit_complements.size());
  return print.text();
}

std::string describe_count(u64 count) { return fmt::format("{} primes", count); }

// For results that depend on where a range is cut.
void read_in_one_piece(Engine& judge, const Job& job, const BitSink& sink) {
  std::vector<u64> words;
  words.reserve(words_covering(job.range));
  read_bits(judge, job, [&](const PrimeBits& bits) {
    words.insert(words.end(), bits.words, bits.words + bits.size());
  });
  sink({job.range, words.data()});
}

}  // namespace

RecheckedEngine::RecheckedEngine(std::unique_ptr<Engine> engine, u32 idle_threads,
                                 RecheckSchedule schedule)
    : ForwardingEngine(*engine),
      engine_(std::move(engine)),
      idle_threads_(std::min(idle_threads, kMostJudgeThreads)),
      schedule_(schedule),
      random_(std::random_device()()) {}

void RecheckedEngine::prepare(Range job, Need need) {
  finish_checks();
  inner().prepare(job, need);
  job_ = job;
  need_ = need;
  age_ = {};
  first_number_.reset();
  has_chosen_ = false;
  next_choice_ = schedule_.first_after_seconds;
  check_seconds_ = 0;
}

void RecheckedEngine::finish_checks() {
  if (!check_.valid()) return;
  has_chosen_ = false;
  const Timing timing = check_.get();
  ++rechecked_;
  check_seconds_ = timing.seconds;
  next_choice_ = age_.seconds() + timing.rest_seconds;
  to_skip_ = random_() % (schedule_.most_skipped + 1);
}

bool RecheckedEngine::has_time_for(Range chunk, bool host_is_busy) const {
  if (schedule_.margin == 0) return true;
  const double seconds_left = age_.seconds() * Range{chunk.stop, job_.stop}.width() /
                              Range{*first_number_, chunk.stop}.width();
  if (seconds_left < schedule_.margin * check_seconds_) return false;
  const cpu::JobPlan plan =
      cpu::plan_job(chunk, need_, idle_threads_, kJudgeBytes, cpu::tuning_for_this_machine());
  if (host_is_busy && age_.seconds() < kRestPerCheck * plan.seconds) return false;
  return seconds_left > schedule_.margin * plan.seconds;
}

bool RecheckedEngine::chooses(Range chunk, bool host_is_busy) {
  if (!first_number_) first_number_ = chunk.start;
  if (check_.valid() && check_.wait_for(std::chrono::seconds(0)) == std::future_status::ready)
    finish_checks();
  if (has_chosen_ || age_.seconds() < next_choice_) return false;
  if (to_skip_ != 0) {
    --to_skip_;
    return false;
  }
  has_chosen_ = has_time_for(chunk, host_is_busy);
  if (!has_chosen_) next_choice_ = age_.seconds() + schedule_.first_after_seconds;
  return has_chosen_;
}

void RecheckedEngine::check(Claim claim) {
  check_ = std::async(std::launch::async, [claim = std::move(claim), threads = idle_threads_,
                                           stop = stop_.get_token(), engine = name()] {
    const Stopwatch stopwatch;
    cpu::CpuEngine judge(threads, kJudgeBytes, cpu::available_paths().front(),
                         cpu::tuning_for_this_machine());
    const std::string answer = claim.work_out(judge, [&](Range /*done*/) {
      if (stop.stop_requested()) throw Abandoned();
    });
    if (answer != claim.answer) {
      throw WrongResult(fmt::format("a self-check failed from {} to {}: {} gave {}, and cpu {}",
                                    claim.range.start, claim.range.stop, engine, claim.answer,
                                    answer));
    }
    const double seconds = stopwatch.seconds();
    return Timing{seconds, claim.host_is_busy ? kRestPerCheck * seconds : 0};
  });
}

Pending<u64> RecheckedEngine::count(Range chunk) {
  if (!chooses(chunk)) return inner().count(chunk);
  return [this, chunk, pending = inner().count(chunk)] {
    const u64 count = pending();
    check({chunk, describe_count(count), [chunk](Engine& judge, const ProgressCallback& check_in) {
             return describe_count(count_primes(judge, chunk, check_in));
           }});
    return count;
  };
}

Pending<void> RecheckedEngine::bits(Range chunk, BitSink sink) {
  if (!chooses(chunk, true)) return inner().bits(chunk, std::move(sink));
  const auto work_out = [chunk](Engine& judge, const ProgressCallback& check_in) {
    Fingerprint print;
    read_bits(judge, {chunk, check_in},
              [&](const PrimeBits& bits) { print.add(bits.words, bits.size()); });
    return print.text();
  };
  const auto print = std::make_shared<Fingerprint>();
  const Pending<void> pending = inner().bits(chunk, [print, sink](const PrimeBits& bits) {
    print->add(bits.words, bits.size());
    sink(bits);
  });
  return [=, this] {
    pending();
    check({chunk, print->text(), work_out, true});
  };
}

Pending<void> RecheckedEngine::fold(Range chunk, const Fold& fold, FoldSink sink) {
  if (!chooses(chunk)) return inner().fold(chunk, fold, std::move(sink));
  return inner().fold(chunk, fold, [=, this](const FoldResult& result) {
    const auto work_out = [fold, range = result.range](Engine& judge,
                                                       const ProgressCallback& check_in) {
      std::string answer;
      read_in_one_piece(judge, {range, check_in}, [&](const PrimeBits& bits) {
        answer = fingerprint_of(fold_on_host(bits, fold, judge.threads()));
      });
      return answer;
    };
    if (result.range.start == chunk.start) check({result.range, fingerprint_of(result), work_out});
    sink(result);
  });
}

Pending<void> RecheckedEngine::select(Range chunk, const Selector& selector, SelectionSink sink) {
  const auto* tuplets = std::get_if<TupletSelector>(&selector);
  if (!chooses(chunk, tuplets != nullptr && tuplets->k == 1))
    return inner().select(chunk, selector, std::move(sink));
  struct FirstPiece {
    Range range;
    u32 pieces = 0;
    Fingerprint print;
  };
  const auto first = std::make_shared<FirstPiece>();
  const auto take_piece = [first, sink](const FoldResult& piece) {
    if (first->pieces++ == 0) first->range = piece.range;
    sink.pieces(piece);
  };
  const auto take_numbers = [first, sink](std::span<const u64> numbers) {
    if (first->pieces == 1) first->print.add(numbers.data(), numbers.size());
    sink.numbers(numbers);
  };
  const auto work_out = [first, selector, spans_pieces = sink.needs_ends](
                            Engine& judge, const ProgressCallback& check_in) {
    Fingerprint print;
    const SelectionSink printer{.numbers = [&](std::span<const u64> numbers) {
      print.add(numbers.data(), numbers.size());
    }};
    (spans_pieces ? read_in_one_piece : read_bits)(
        judge, {first->range, check_in},
        [&](const PrimeBits& bits) { select_on_host(bits, selector, judge.threads(), printer); });
    return print.text();
  };
  const Pending<void> pending =
      inner().select(chunk, selector, {take_piece, take_numbers, sink.needs_ends});
  return [=, this] {
    pending();
    check({first->range, first->print.text(), work_out, first->print.bytes() > kBusyBytes});
  };
}

}  // namespace warpsieve
