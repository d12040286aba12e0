#include "cli/range_command.hpp"

#include "sieve/table/table_file.hpp"

namespace warpsieve::cli {

Range RangeCommand::range() const {
  if (range_.given() || !engine_.table) return range_.range();
  if (!table_range_) table_range_ = tables::TableFile(*engine_.table).header().range;
  return *table_range_;
}

}  // namespace warpsieve::cli
