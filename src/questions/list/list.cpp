#include "questions/list/list.hpp"
#include "matches/indexing.hpp"
#include "questions/nth/filtered_search.hpp"
#include "questions/nth/nth.hpp"

namespace warpsieve {
namespace {

// Above here, a sieve takes long enough to prepare that a reader would notice. So a short phase
// goes first, with enough lines to fill a pipe.
constexpr u64 kLeastStartForHead = 100'000'000'000'000;
constexpr u64 kHeadWords = 2048;

constexpr u64 kBatchMatches = 1U << 14;

void require_narrow(const Selection& selection, Range range) {
  const std::optional<WideRange> starts = selection.starts_in(range);
  for (const Pattern& pattern : selection.patterns) {
    if (const auto own = starts
                             ? patterns::possible_starts(pattern, selection.residue_class, *starts)
                             : std::nullopt)
      patterns::require_bits(pattern, own->stop, 64);
  }
}

template <class Number>
void list_as(const Scheduler& scheduler, const Selection& selection, WideRange range,
             const std::function<void(std::span<const Number>)>& sink,
             const std::optional<First>& first) {
  files::ByteSink rows = [&](std::span<const u8> bytes) { sink(files::values_in<Number>(bytes)); };
  if (first)
    rows = finishing_rows(scheduler, {first->matches, sizeof(Number) * selection.size()}, rows);
  list_windows(scheduler, selection, range, first, [&](const Window& window) {
    if (sizeof(Number) == sizeof(u64) && window.origin)
      require_narrow(selection, window.starts_at(window.indices).narrow().value());
    return run_list_phase(scheduler, "members " + window.name(), window, sizeof(Number), rows,
                          std::bind_front(write_members<Number>, window));
  });
}

}  // namespace

u64 list_windows(const Scheduler& scheduler, const Selection& selection, WideRange range,
                 const std::optional<First>& first, const std::function<u64(const Window&)>& list) {
  u64 found = 0;
  if (!first) {
    for_each_window(scheduler, selection, range, [&](const Window& own) { found += list(own); });
    return found;
  }
  const Selection by_first = selection.by_first();
  const auto list_if_wanted = [&](const Window& window) {
    if (found >= first->matches) return;
    if (const std::optional<WideRange> members = window.members()) first->note_reach(members->stop);
    found += list(window);
  };
  std::optional<WideRange> open = selection.starts_in(range);
  std::optional<FilteredSearch> filtered;
  if (open && selection.is_filtered()) filtered.emplace(scheduler, selection, *open);
  while (open && found < first->matches) {
    const u64 left = first->matches - found;
    const std::optional<WideRange> stretch =
        filtered ? filtered->next(found, first->matches) : stretch_to_list(by_first, *open, left);
    if (!stretch) break;
    scheduler.within_share(left > 16 && !filtered ? 0.95 : 0.25,
                           [&] { for_each_window(scheduler, by_first, *stretch, list_if_wanted); });
    open = stretch == open ? std::nullopt : std::optional(WideRange(stretch->stop + 1, open->stop));
  }
  return std::min(found, first->matches);
}

template <class Number>
u64 write_members(const Window& window, const MatchUnit& unit) {
  const MemberTable table(window);
  std::vector<Number> members;
  u64 count = 0;
  unit.matches.list(unit.stretch, {[&](std::span<const u64> indices) {
                      count += indices.size();
                      if (sizeof(Number) == sizeof(u64) && window.has_members_as_indices())
                        return unit.output(files::bytes_of(indices));
                      for (u64 first = 0; first < indices.size(); first += kBatchMatches) {
                        const auto batch =
                            indices.subspan(first, std::min(kBatchMatches, indices.size() - first));
                        members.resize(batch.size() * table.size());
                        table.write(batch, members.data());
                        unit.output(files::bytes_of(members));
                      }
                    }});
  return count;
}

template u64 write_members<u64>(const Window&, const MatchUnit&);

u64 run_list_phase(const Scheduler& scheduler, const std::string& id, const Window& window,
                   double member_bytes, const files::ByteSink& sink,
                   const std::function<u64(const MatchUnit&)>& work) {
  const double bytes = member_bytes * window.selection.size() * expected_density(window);
  Phase<u64> phase = match_phase(scheduler, {id, window, {.lists = true}, {sink, bytes}}, work);
  const Range whole = window.indices;
  u64 total = 0;
  if (scheduler.checkpoint() == nullptr && whole.start >= kLeastStartForHead &&
      words_covering(whole) > 1000 * kHeadWords) {
    Phase<u64> head = phase;
    head.spec.indices = first_words(whole, kHeadWords);
    head.spec.share = head.spec.indices.width() / whole.width();
    total = scheduler.run(head);
    phase.spec.indices = whole.after(head.spec.indices).value();
  }
  return total + scheduler.run(phase);
}

void list_matches(const Scheduler& scheduler, const Selection& selection, Range range,
                  const NumberSink& sink, const std::optional<First>& first) {
  if (!first) require_narrow(selection, range);
  list_as<u64>(scheduler, selection, range, sink, first);
}

void list_matches(const Scheduler& scheduler, const Selection& selection, WideRange range,
                  const WideNumberSink& sink, const std::optional<First>& first) {
  list_as<u128>(scheduler, selection, range, sink, first);
}

void list_bits(const Scheduler& scheduler, Range range, const BitSink& sink) {
  Range rest = range;
  const auto take = [&](std::span<const u8> bytes) {
    const std::span<const u64> words = files::values_in<u64>(bytes);
    if (words.empty()) return;
    const Range piece = first_words(rest, words.size());
    sink({piece, words.data()});
    rest.start = piece.stop + 1;
  };
  const SieveJob job{"bits", range, Need::kBits, {take, 1.0 / kByteWidth}};
  scheduler.run(sieve_phase(job, [](const SieveUnit& unit) {
    read_bits(unit.sieve, unit.stretch, [&](const PrimeBits& bits) {
      unit.output(files::bytes_of(bits.words, bits.size()));
    });
    return NoResult{};
  }));
}

// A check compares the members themselves, and leaves the list alone.
void fill_device_list(const Scheduler& scheduler, const Selection& selection, Range range,
                      DeviceList& list) {
  require_narrow(selection, range);
  const Window window = Window::of(selection, range);
  scheduler.run(
      match_phase(scheduler, {"to_device", window, {.lists = true}}, [&](const MatchUnit& unit) {
        return unit.is_check ? write_members<u64>(window, unit)
                             : append_on_device(window, unit, list);
      }));
}

}  // namespace warpsieve
