#include "fuzz/os/files.hpp"

#include <fcntl.h>
#include <fmt/chrono.h>
#include <sys/mman.h>

#include <array>
#include <csignal>
#include <cstdlib>

#include "fuzz/base/errors.hpp"
#include "fuzz/os/environment.hpp"

namespace ruins::os {
namespace {

/// Writes a hidden draft beside `path`, and renames it. False if `path` exists and `rename_flags`
/// forbid replacing it. Signals wait meanwhile, so that Ctrl-C leaves no draft behind.
bool publish(const fs::path& path, std::string_view text, unsigned rename_flags) {
    const fs::path draft = path.parent_path() / fmt::format(".ruins-{}.tmp", ::gettid());
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    const std::shared_ptr<void> clean_up(nullptr, [&](void*) {
        ::unlink(draft.c_str());
        pthread_sigmask(SIG_SETMASK, &before, nullptr);
    });
    ::unlink(draft.c_str());
    const Descriptor file(::open(draft.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666));
    if (!file.is_open()) throw_errno("cannot write " + path.string());
    write_all(file.get(), text, path.string());
    if (::renameat2(AT_FDCWD, draft.c_str(), AT_FDCWD, path.c_str(), rename_flags) == 0)
        return true;
    // NFS knows no rename flags, but a link refuses to replace as well.
    if (errno == EINVAL && ::link(draft.c_str(), path.c_str()) == 0) return true;
    if (errno != EEXIST) throw_errno("cannot write " + path.string());
    return false;
}

fs::path fresh_state_directory() {
    fs::path state = setting("XDG_STATE_HOME");
    const fs::path home = setting("HOME");
    if (!state.is_absolute())
        state = home.empty() ? fs::temp_directory_path() : home / ".local/state";
    state /= "ruins";
    prepare_directory(state);
    const std::time_t now = std::time(nullptr);
    return make_unique_directory(state / fmt::format("{:%Y%m%d-%H%M%S}-", *std::localtime(&now)));
}

}  // namespace

void write_all(int descriptor, std::string_view text, const std::string& what) {
    while (!text.empty()) {
        const ssize_t written = ::write(descriptor, text.data(), text.size());
        if (written < 0 && errno != EINTR) throw_errno("cannot write " + what);
        text.remove_prefix(std::max<ssize_t>(written, 0));
    }
}

Descriptor open_to_read(const fs::path& path) {
    Descriptor file(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
    if (!file.is_open()) throw_errno("cannot read " + path.string());
    return file;
}

Descriptor memory_file(std::size_t size) {
    Descriptor file(::memfd_create("ruins", MFD_CLOEXEC));
    if (!file.is_open() || ::ftruncate(file.get(), static_cast<off_t>(size)) != 0)
        throw_errno("cannot make a file in memory");
    return file;
}

fs::path path_of(const Descriptor& file) {
    return fmt::format("/proc/{}/fd/{}", ::getpid(), file.get());
}

std::size_t read_some(int descriptor, std::span<char> block, const std::string& what) {
    const ssize_t got = ::read(descriptor, block.data(), block.size());
    if (got < 0) throw_errno("cannot read " + what);
    return got;
}

std::string read_file(const fs::path& path, std::size_t limit) {
    const Descriptor file = open_to_read(path);
    std::string text;
    std::array<char, 1 << 16> block;
    for (std::size_t got = 1; got > 0 && text.size() < limit; text.append(block.data(), got))
        got = read_some(file.get(), {block.data(), std::min(block.size(), limit - text.size())},
                        path);
    return text;
}

void require_free(const fs::path& path, std::string_view text) {
    if (!fs::exists(fs::symlink_status(path))) return;
    if (!fs::is_regular_file(path) || read_file(path, text.size() + 1) != text)
        throw std::runtime_error(path.string() + " exists already. Remove it, or write elsewhere.");
}

void write_new_file(const fs::path& path, std::string_view text) {
    if (!publish(path, text, RENAME_NOREPLACE)) require_free(path, text);
}

void replace_file(const fs::path& path, std::string_view text) { publish(path, text, 0); }

void prepare_directory(const fs::path& directory) {
    std::error_code error;
    fs::create_directories(directory, error);
    if (error) throw std::system_error(error, "cannot make the directory " + directory.string());
    if (::access(directory.c_str(), W_OK | X_OK) != 0)
        throw_errno("cannot write in " + directory.string());
}

FindingsDirectory::FindingsDirectory(fs::path asked_for) : path_(std::move(asked_for)) {
    if (!path_.empty()) prepare_directory(path_);
}

std::string FindingsDirectory::free_stem(const std::string& name,
                                         std::initializer_list<std::string_view> extensions) {
    if (path_.empty()) path_ = fresh_state_directory();
    for (int copy = 1;; ++copy) {
        std::string stem = path_ / (copy == 1 ? name : fmt::format("{}-{}", name, copy));
        const auto taken = [&](std::string_view extension) {
            return fs::exists(fs::symlink_status(stem + std::string(extension)));
        };
        if (std::ranges::none_of(extensions, taken)) return stem;
    }
}

std::string FindingsDirectory::save_finding(std::string_view json) {
    const fs::path stem = free_stem("finding", {".json", ""});
    const fs::path file = (stem.filename() == "finding" ? path_ : stem) / "finding.json";
    prepare_directory(file.parent_path());
    write_new_file(file, json);
    return file;
}

std::vector<fs::path> findings_under(const fs::path& directory) {
    std::vector<fs::path> files;
    for (const auto& entry : fs::recursive_directory_iterator(directory))
        if (entry.path().filename() == "finding.json") files.push_back(entry);
    std::ranges::sort(files, {}, &fs::path::parent_path);
    return files;
}

fs::path make_unique_directory(const fs::path& prefix) {
    std::string name = prefix.string() + "XXXXXX";
    if (::mkdtemp(name.data()) == nullptr)
        throw_errno("cannot make a directory in " + prefix.parent_path().string());
    return name;
}

}  // namespace ruins::os
