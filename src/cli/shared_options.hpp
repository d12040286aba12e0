// The options that several commands take, and what they stand for.
#pragma once

#include "api/engine_pool.hpp"
#include "api/request.hpp"
#include "cli/arguments.hpp"
#include "cli/lists/read_list.hpp"

namespace warpsieve::cli {

constexpr Option kRange{"range", "[START] STOP",
                        "Both ends are included. 1e12 and 2^64-1 are numbers"};
constexpr Option kDist{"-d,--dist", "D", "Take the range from START to START+D"};

// These narrow a question from all primes to a pattern or a class, or cut its result into bins.
constexpr Option kTuplet{"--tuplet", "K", "Take twins (2), triplets (3), up to 12-tuplets"};
constexpr Option kPattern{"--pattern", "LIST",
                          "Take each n whose members are all prime: 0,4 or n,2n+1"};
constexpr Option kByFirst{"--by-first", "", "A tuplet belongs to the range of its first prime"};
constexpr Option kMod{"--mod", "Q", "The modulus of --residue"};
constexpr Option kResidue{"--residue", "A", "Take only the class of A modulo Q"};
constexpr Option kEvery{"--every", "STEP", "Print the running total at each multiple of STEP"};

constexpr Option kMethod{"--method", "NAME", "auto, sieve or combinatorial"};
constexpr Option kDoubleCheck{"--double-check", "", "Work the answer out again by another route"};
constexpr Option kCheckpoint{"--checkpoint", "FILE", "Save the progress there, and resume from it"};

constexpr Option kEngine{"--engine", "NAME",
                         "auto (whichever finishes first), gpu, cpu or reference"};
constexpr Option kKernel{"--kernel", "NAME", "The GPU's kernel: auto (the fastest) or mod6"};
constexpr Option kTable{"--table", "FILE",
                        "Answer from a stored table; the range defaults to its own"};
constexpr Option kDevice{"--device", "N,...|all", "The GPUs that share the job (default: 0)"};
constexpr Option kThreads{"-t,--threads", "N", "The most CPU threads to use"};
constexpr Option kMemory{"--memory", "SIZE", "The most memory for the engine, such as 2GiB"};

constexpr Option kJson{"--json", "", "Print one JSON object"};
constexpr Option kTime{"--time", "", "Print the time taken on standard error"};
constexpr Option kQuiet{"-q,--quiet", "", "Show no progress bar"};
constexpr Option kHeader{"--header", "", "Print the names of the columns first"};

constexpr Option kOutput{"-o,--output", "FILE",
                         "Write to this file, which appears whole or not at all"};
constexpr Option kForce{"--force", "", "Replace that file if it exists"};
constexpr Option kColumn{"--column", "NAME|N",
                         "The column of that file to read, counted from 1; or all"};
constexpr Option kSkip{"--skip", "N", "Leave out the first N lines of that file"};

/// Puts the options of the engine and of the report between the two lists.
Options around_engine(Options first, const Options& last = {});

/// The options of a job on a range that can resume, and be shared among ranks.
Options long_job_with(Options own);

inline bool has_range(const Arguments& given) {
  return !given.positional.empty() || given.has(kDist);
}

/// Refuses numbers of more bits, which are 64 or 128.
WideRange range_of(const Arguments& given, u32 bits = 128);

SolverOptions solver_options_of(const Arguments& given);
Method method_of(const Arguments& given);

/// All that the shared options say. It has no range yet.
Request request_of(const Arguments& given);

/// The list that `option` names, with --column and --skip.
std::optional<lists::ListFile> list_file_of(const Arguments& given, const Option& option);

}  // namespace warpsieve::cli
