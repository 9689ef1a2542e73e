// Somebody's shared library as subjects: inside this process, or in processes of their own.
#pragma once

#include <sys/mman.h>

#include "fuzz/base/errors.hpp"
#include "fuzz/os/files.hpp"
#include "fuzz/subject/call_buffer.hpp"

namespace ruins::os {

/// To end each refusal of a library with.
inline constexpr const char* kSignatureToWrite =
    "An engine includes <ruins/engine.h>, or has C linkage, and defines:\n"
    "  int ruins_play(int turn_limit, const uint8_t* board, const uint8_t* wall, int wall_size,\n"
    "                 int* scores);";

/// Loads it for good. Throws, with words to follow its name, unless it is an engine of our version.
/// The first look also reads the whole file, for functions that were meant to be ours.
harness::LibraryFunctions open_library(const fs::path& library, bool is_first_look = false);

/// A `Plain` of all zeros, whose pages cost nothing until used, and which forked processes share.
template <class Plain>
std::shared_ptr<Plain> shared_zeros() {
    void* const memory =
        ::mmap(nullptr, sizeof(Plain), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED) throw_errno("cannot get memory to share with an engine");
    return {static_cast<Plain*>(memory), [](Plain* plain) { ::munmap(plain, sizeof(Plain)); }};
}

/// An engine is named after its file's stem.
harness::Subject::Identity identity_of(const fs::path& file, harness::Entry entry);

/// For libFuzzer, which must see its branches. Nothing guards this process from it.
harness::Subjects library_in_this_process(const fs::path& library);

/// A subject for each function of `library`, which was made from the user's `file`. Throws unless
/// it is an engine. Forks, so no other thread may be running.
harness::Subjects library_in_own_processes(const fs::path& file,
                                           const std::shared_ptr<const fs::path>& library,
                                           const Stop& stop);

/// From now on, what is written to `descriptor` goes nowhere.
void silence(int descriptor);

/// Runs `work` with standard output going nowhere, as a library may print.
void without_output(const std::function<void()>& work);

}  // namespace ruins::os
