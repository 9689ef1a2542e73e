#include "fuzz/load/library.hpp"

#include <dlfcn.h>
#include <fcntl.h>
#include <fmt/format.h>
#include <gnu/lib-names.h>
#include <pthread.h>

#include <cstring>
#include <iostream>

#include "fuzz/load/guarded_inputs.hpp"

namespace ruins::os {
namespace {

using namespace harness;

class FunctionInThisProcess : public Subject {
  public:
    FunctionInThisProcess(Identity identity, const LibraryFunctions& functions, Entry entry)
        : Subject(std::move(identity), functions.traits_of(entry)),
          functions_(functions),
          entry_(entry) {}

    Played play(const GameBatch& batch, const Results& results, const Limits& /*limits*/) override {
        return play_in(*buffer_, entry_, batch.games, results, [&](auto /*games*/) {
            buffer_->call(functions_, entry_, guarded_inputs());
            return std::nullopt;
        });
    }

    std::shared_ptr<Subject> for_another_job() const override {
        throw std::logic_error("a library in this process has only one set of globals");
    }

  private:
    LibraryFunctions functions_;
    Entry entry_;
    std::shared_ptr<CallBuffer> buffer_ = shared<CallBuffer>();
};

/// With a C library of its own. Both of those number their thread keys from 0, for the same slots,
/// so its first keys are used up: OpenMP would otherwise overwrite ASan's.
void* open_apart(const std::string& path) {
    constexpr int kKeysOfOurs = 16;
    void* const libc = ::dlmopen(LM_ID_NEWLM, LIBC_SO, RTLD_NOW);
    Lmid_t space{};
    if (!libc || ::dlinfo(libc, RTLD_DI_LMID, &space) != 0) return nullptr;
    const auto create_key =
        reinterpret_cast<decltype(&::pthread_key_create)>(::dlsym(libc, "pthread_key_create"));
    pthread_key_t key{};
    for (int i = 0; create_key && i < kKeysOfOurs; ++i) create_key(&key, nullptr);
    void* const handle = ::dlmopen(space, path.c_str(), RTLD_NOW | RTLD_DEEPBIND);
    ::dlclose(libc);
    return handle;
}

}  // namespace

LibraryFunctions open_library(const fs::path& library, Linking linking, bool is_first_look) {
    const std::string path = fs::absolute(library);
    void* handle = linking == Linking::kApart ? open_apart(path) : nullptr;
    // It may lean on what this program has loaded, such as libm. Its own names then still come
    // first, except under ASan, which forbids that.
    const bool own_names_first =
        linking == Linking::kApart && ::dlsym(RTLD_DEFAULT, "__asan_init") == nullptr;
    if (!handle) handle = ::dlopen(path.c_str(), RTLD_NOW | (own_names_first ? RTLD_DEEPBIND : 0));
    if (!handle) {
        std::string_view cause = ::dlerror();
        if (cause.starts_with(path + ": ")) cause.remove_prefix(path.size() + 2);
        throw std::runtime_error(
            fmt::format("is no C or C++ source, and does not load as a shared library: {}", cause));
    }
    const auto find = [&]<class Function>(const char* name, Function& function) {
        function = reinterpret_cast<Function>(::dlsym(handle, name));
        // C++ makes an overload of it, which would go untested in silence.
        const std::string mangled = fmt::format("_Z{}{}", std::strlen(name), name);
        if (!function && is_first_look &&
            read_file(path, SIZE_MAX).find(mangled) != std::string::npos)
            throw std::runtime_error(fmt::format(
                "has a function {}, but not with the parameters and C linkage of <ruins/engine.h>",
                name));
    };
    int (*version)() = nullptr;
    int (*takes_illegal_games)() = nullptr;
    LibraryFunctions functions{};
    find("ruins_engine_version", version);
    find("ruins_takes_illegal_games", takes_illegal_games);
    find(name_of(Entry::kSteps), functions.steps);
    find(name_of(Entry::kMany), functions.many);
    find(name_of(Entry::kOne), functions.one);
    if (version && version() != RUINS_ENGINE_VERSION)
        throw std::runtime_error(
            fmt::format("was built for version {} of <ruins/engine.h>, and this is version {}",
                        version(), RUINS_ENGINE_VERSION));
    if (!functions.one) throw std::runtime_error("has no function ruins_play");
    functions.takes_illegal_games = takes_illegal_games != nullptr && takes_illegal_games() != 0;
    return functions;
}

void* mapped(std::size_t size, const Descriptor& file) {
    void* const memory = ::mmap(nullptr, size, PROT_READ | PROT_WRITE,
                                MAP_SHARED | (file.is_open() ? 0 : MAP_ANONYMOUS), file.get(), 0);
    if (memory == MAP_FAILED) throw_errno("cannot get memory to share with an engine");
    return memory;
}

Subject::Identity identity_of(const EngineSource& source, Entry entry) {
    return {.name = source.name,
            .file = fs::absolute(source.path),
            .build = source.build,
            .function = name_of(entry)};
}

Subjects library_in_this_process(const fs::path& library) {
    const LibraryFunctions functions = open_library(fs::weakly_canonical(library));
    Subjects subjects;
    for (const Entry entry : functions.entries())
        subjects.push_back(std::make_shared<FunctionInThisProcess>(identity_of({library}, entry),
                                                                   functions, entry));
    return subjects;
}

void silence(int descriptor) {
    const Descriptor nowhere(::open("/dev/null", O_WRONLY | O_CLOEXEC));
    if (nowhere.is_open()) ::dup2(nowhere.get(), descriptor);
}

void without_output(const std::function<void()>& work) {
    const auto flush = [] { std::cout.flush(), std::fflush(stdout); };
    const Descriptor output(::dup(STDOUT_FILENO));
    flush();
    silence(STDOUT_FILENO);
    work();
    flush();
    if (output.is_open()) ::dup2(output.get(), STDOUT_FILENO);
}

}  // namespace ruins::os
