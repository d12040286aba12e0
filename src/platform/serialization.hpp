// Values as bytes and back, in cereal's binary format. A struct lists its fields in
// `serialize(Archive&)`. Checkpoints store these bytes, so such a list is part of their format.
#pragma once

#include <cereal/archives/binary.hpp>
#include <cereal/types/array.hpp>
#include <cereal/types/common.hpp>
#include <cereal/types/map.hpp>
#include <cereal/types/optional.hpp>
#include <cereal/types/string.hpp>
#include <cereal/types/vector.hpp>
#include <concepts>
#include <istream>
#include <ostream>

#include "math/range.hpp"
#include "platform/files/bytes.hpp"
#include "warpsieve/errors.hpp"

namespace warpsieve::serialization {

[[noreturn]] inline void refuse() { throw DataError("the stored values make no sense"); }

/// A stream buffer that appends to a vector.
struct Writer : std::streambuf {
  std::streamsize xsputn(const char* data, std::streamsize size) override {
    bytes.insert(bytes.end(), data, data + size);
    return size;
  }
  files::Bytes bytes;
};

/// A stream buffer that reads bytes where they lie.
struct Reader : std::streambuf {
  explicit Reader(std::span<const u8> bytes) {
    char* const begin = const_cast<char*>(files::text_in(bytes).data());
    setg(begin, begin, begin + bytes.size());
  }
};

/// An archive that knows how many bytes are left, so that a false length can be refused.
struct BoundedInput : cereal::BinaryInputArchive {
  explicit BoundedInput(std::istream& stream)
      : cereal::BinaryInputArchive(stream), buffer(*stream.rdbuf()) {}
  std::streambuf& buffer;
};

}  // namespace warpsieve::serialization

namespace cereal {

template <class Archive>
void serialize(Archive& archive, warpsieve::Range& range) {
  archive(range.start, range.stop);
}

/// Strict C++ does not count the 128-bit integers as arithmetic types.
template <class Archive, class Wide>
requires((std::same_as<Wide, warpsieve::u128> ||
          std::same_as<
              Wide, warpsieve::i128>)&&!std::is_arithmetic_v<Wide>) void serialize(Archive& archive,
                                                                                   Wide& number) {
  archive(binary_data(&number, sizeof(number)));
}

/// cereal calls this after it has read a length, and before it allocates for so many items.
template <class Size>
void epilogue(BinaryInputArchive& archive, const SizeTag<Size>& length) {
  const auto left = static_cast<warpsieve::serialization::BoundedInput&>(archive).buffer.in_avail();
  if (length.size > static_cast<size_type>(left)) warpsieve::serialization::refuse();
}

/// It calls this after it has read any byte as a flag.
inline void epilogue(BinaryInputArchive& /*archive*/, const bool& flag) {
  if (warpsieve::files::bytes_of(&flag, 1).front() > 1) warpsieve::serialization::refuse();
}

}  // namespace cereal

namespace warpsieve::serialization {

template <class T>
files::Bytes pack(const T& value) {
  Writer writer;
  std::ostream stream(&writer);
  cereal::BinaryOutputArchive{stream}(value);
  return std::move(writer.bytes);
}

/// Throws DataError unless the bytes are exactly one value.
template <class T>
T unpack(std::span<const u8> bytes) {
  Reader reader(bytes);
  std::istream stream(&reader);
  T value{};
  try {
    BoundedInput{stream}(value);
  } catch (const cereal::Exception&) {
    refuse();
  }
  if (reader.in_avail() != 0) refuse();
  return value;
}

}  // namespace warpsieve::serialization
