// The loops of a processor for which we have no instruction sets of our own.
#include "formulas/gourdon/cpu/loops.hpp"

namespace warpsieve::gourdon {

LeafLoops loops_for(cpu::InstructionSet /*instructions*/) { return kPortableLoops; }

}  // namespace warpsieve::gourdon
