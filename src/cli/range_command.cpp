#include "cli/range_command.hpp"

#include "tables/table_file.hpp"

namespace warpsieve::cli {

Range RangeCommand::range() const {
  if (range_.given() || !engine_.table) return range_.range();
  return tables::TableFile(*engine_.table).header().range;
}

}  // namespace warpsieve::cli
