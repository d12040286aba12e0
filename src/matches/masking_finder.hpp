// Finds the primes of a residue class by masking the bits of all primes. They come in order, so for
// a list of a small modulus this is quicker than sieving the class alone and sorting it.
#pragma once

#include "matches/finder.hpp"

namespace warpsieve::patterns {

/// About how long a list takes on this engine. It is infinite if masks cannot serve the query.
double masking_seconds(const Engine& engine, const Selection& query, Range starts);

std::unique_ptr<Finder> make_masking_finder(const Engine& engine, ResidueClass residue_class,
                                            Range starts);

}  // namespace warpsieve::patterns
