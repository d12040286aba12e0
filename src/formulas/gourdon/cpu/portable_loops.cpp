#include "formulas/gourdon/cpu/easy_loop.hpp"
#include "formulas/gourdon/cpu/hard_loop.hpp"

namespace warpsieve::gourdon {

const LeafLoops kPortableLoops{70, sum_easy_leaves_loop<PlainLookUp>, sum_hard_leaves_loop<8, 0>};

}  // namespace warpsieve::gourdon
