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

/// Whether a library gets its own copy of the C library, so that a function of its own called
/// `step` or `random` is the one that it calls. One that we build hides its names, and is quicker
/// without.
enum class Linking { kApart, kWithOurs };

/// Loads it for good. Throws, with words to follow its name, unless it is an engine of our version.
/// The first look also reads the whole file, for functions that were meant to be ours.
harness::LibraryFunctions open_library(const fs::path& library, Linking linking = Linking::kApart,
                                       bool is_first_look = false);

/// Memory that forked processes share: that of `file`, or else zeros that cost nothing until used.
void* mapped(std::size_t size, const Descriptor& file = {});

template <class Plain>
std::shared_ptr<Plain> shared(const Descriptor& file = {}) {
    return {static_cast<Plain*>(mapped(sizeof(Plain), file)),
            [](Plain* plain) { ::munmap(plain, sizeof(Plain)); }};
}

/// An engine as the user names it.
struct EngineSource {
    fs::path path;  ///< A C or C++ source, a shared library, or the folder that `build` runs in.
    std::string build{};
    std::string name = build.empty() ? path.stem() : path.filename();
};

harness::Subject::Identity identity_of(const EngineSource& source, harness::Entry entry);

/// For libFuzzer, which must see its branches. Nothing guards this process from it.
harness::Subjects library_in_this_process(const fs::path& library);

/// The library that was made from `source`, or is that.
struct LibraryFile {
    EngineSource source;
    fs::path path;
    Linking linking = Linking::kApart;
    fs::path sanitizer_runtime{};  ///< If it needs one.
    Descriptor kept_open{};        ///< If it has no name on the disk.
};

/// Throws unless it is an engine. Forks, so no other thread may be running.
harness::LibraryFunctions functions_in(const LibraryFile& library, const Stop& stop);

/// A subject for one function. Forks, so no other thread may be running.
std::shared_ptr<harness::Subject> in_own_processes(std::shared_ptr<const LibraryFile> library,
                                                   harness::Entry entry,
                                                   const harness::Traits& traits, const Stop& stop);

/// The life of a sanitized library's process. It is no fork, as the runtime must be there first.
void serve_sanitized_library(const std::vector<std::string>& arguments);
inline constexpr const char* kServeCommand = "serve-sanitized-library";

/// From now on, what is written to `descriptor` goes nowhere.
void silence(int descriptor);

/// Runs `work` with standard output going nowhere, as a library may print.
void without_output(const std::function<void()>& work);

}  // namespace ruins::os
