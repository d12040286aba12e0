#pragma once

#include <functional>
#include <map>
#include <string>

#include "platform/files/bytes.hpp"

namespace warpsieve {

/// How far the calls within a long work unit have come, so that a checkpoint can save less than a
/// unit. A name says all that its value depends on. A resumed unit that finds no bookmark, as with
/// another plan, just does that work again.
using Bookmarks = std::map<std::string, files::Bytes>;

struct Bookmarker {
  Bookmarks marks;
  /// To be called after each change of the marks.
  std::function<void(const Bookmarks&)> keep;
};

}  // namespace warpsieve
