// This is all in the header, since the MPI module links none of the rest.
#pragma once

#include <sched.h>

#include <bitset>

namespace warpsieve {

using ProcessorSet = std::bitset<1024>;

/// The processors that the calling thread may run on. Where threads are not bound, that is all.
inline ProcessorSet own_processors() {
  ProcessorSet own;
#ifdef WARPSIEVE_POSIX
  own.set();
#else
  cpu_set_t mask{};
  sched_getaffinity(0, sizeof(mask), &mask);
  for (std::size_t processor = 0; processor < own.size(); ++processor)
    own[processor] = CPU_ISSET(processor, &mask);
#endif
  return own;
}

}  // namespace warpsieve
