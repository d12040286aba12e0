#include "sieve/word_reader.hpp"

namespace warpsieve {

std::optional<PrimeBits> WordReader::next(u64 most) {
  if (!untaken_ && !unread_) return std::nullopt;
  if (!untaken_) read_chunk();
  const Range part = first_words(*untaken_, most);
  untaken_ = untaken_->after(part);
  return held_.within(part);
}

void WordReader::read_chunk() {
  const Range chunk = cut_at_word(sieve_.next_chunk(*unread_), *unread_);
  words_.clear();
  words_.reserve(words_covering(chunk));
  sieve_.bits(chunk, [&](const PrimeBits& bits) {
    words_.insert(words_.end(), bits.words, bits.words + bits.size());
  })();
  held_ = {chunk, words_.data()};
  untaken_ = chunk;
  unread_ = unread_->after(chunk);
}

}  // namespace warpsieve
