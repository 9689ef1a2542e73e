// Files appear whole or not at all, and never in the place of somebody else's.
#pragma once

#include <unistd.h>

#include <filesystem>
#include <span>
#include <utility>
#include <vector>

namespace ruins::os {

namespace fs = std::filesystem;

/// Owns a file descriptor.
class Descriptor {
  public:
    Descriptor() = default;
    explicit Descriptor(int number) : number_(number) {}
    Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
    Descriptor& operator=(Descriptor&& other) noexcept {
        std::swap(number_, other.number_);
        return *this;
    }
    ~Descriptor() {
        if (number_ >= 0) ::close(number_);
    }

    int get() const { return number_; }
    bool is_open() const { return number_ >= 0; }

  private:
    int number_ = -1;
};

/// Writes all of `text`, or throws an error that names `what`.
void write_all(int descriptor, std::string_view text, const std::string& what);

Descriptor open_to_read(const fs::path& path);

/// A file of `size` zeros that has no name, and is never on a disk.
Descriptor memory_file(std::size_t size = 0);

/// By which another process can open it.
fs::path path_of(const Descriptor& file);

/// Returns how much it read, which at the end is nothing. An error names `what`.
std::size_t read_some(int descriptor, std::span<char> block, const std::string& what);

/// At most the first `limit` bytes.
std::string read_file(const fs::path& path, std::size_t limit);

/// Throws if `path` exists, unless it holds this very text.
void require_free(const fs::path& path, std::string_view text);

/// Throws as require_free() does.
void write_new_file(const fs::path& path, std::string_view text);

void replace_file(const fs::path& path, std::string_view text);

/// Creates `directory` if need be, and throws if files cannot be written there.
void prepare_directory(const fs::path& directory);

/// Where a run's findings go: the directory asked for, checked at once so that no long run ends in
/// vain, or else a fresh one under $XDG_STATE_HOME/ruins, made when first needed.
class FindingsDirectory {
  public:
    explicit FindingsDirectory(fs::path asked_for);

    /// A path beginning with `name` that is free with each of `extensions` added.
    std::string free_stem(const std::string& name,
                          std::initializer_list<std::string_view> extensions);

    /// Writes finding.json, or if there is one, finding-2/finding.json and so on. Returns the path.
    std::string save_finding(std::string_view json);

  private:
    fs::path path_;
};

/// Every finding.json in `directory` and below it, in order.
std::vector<fs::path> findings_under(const fs::path& directory);

/// A new, private directory whose name begins with `prefix`.
fs::path make_unique_directory(const fs::path& prefix);

}  // namespace ruins::os
