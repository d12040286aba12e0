// The three stages on NumPy's arrays. The package makes room for their results.
#include "python/src/binding.hpp"
#include "warpsieve/stages.hpp"

namespace warpsieve::python {

void bind_host_stages(nb::module_& module) {
  module.def(
      "scatter_bits",
      [](const HostArray<const u32>& indices, const HostArray<u32>& words, u64 bit_count) {
        return scatter_bits(span_of(indices), span_of(words), bit_count);
      },
      WithoutGil());
  module.def(
      "lower_bounds",
      [](const Words& keys, const Words& queries, const HostArray<u32>& bounds) {
        lower_bounds(span_of(keys), KeyOrder::kSorted, span_of(queries), span_of(bounds));
      },
      WithoutGil());
  module.def(
      "find_members",
      [](const Words& keys, const Words& queries, const HostArray<bool>& found) {
        find_members(span_of(keys), KeyOrder::kSorted, span_of(queries),
                     {reinterpret_cast<u8*>(found.data()), found.size()});
      },
      WithoutGil());
  module.def(
      "sort_columns",
      [](const HostArray<u32>& matrix, std::size_t rows, std::size_t columns) {
        sort_columns(span_of(matrix), rows, columns);
      },
      WithoutGil());
}

}  // namespace warpsieve::python
