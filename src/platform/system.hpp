// The calls that differ between systems. The build takes system_linux.cpp or system_posix.cpp.
// Those that return false or -1 leave the cause in errno.
#pragma once

#include "math/integers.hpp"

namespace warpsieve::system_calls {

/// Opens a file in `folder` that has no name, and so goes away with the process. Returns -1 where
/// there are no such files.
int open_nameless(const char* folder);

/// Gives a name to a file from open_nameless().
bool give_name(int file, const char* path);

/// Renames in one step, unless `to` exists. ENOTSUP means that the file system cannot.
bool rename_exclusively(const char* from, const char* to);

/// Returns once a file or a folder would outlast a loss of power.
bool sync_to_disk(int file);

/// A hint that the disk may begin to store these bytes.
void start_storing(int file, u64 offset, u64 bytes);

/// A hint that this memory, which starts at a page, is best kept in huge pages.
void prefer_huge_pages(void* memory, u64 bytes);

}  // namespace warpsieve::system_calls
