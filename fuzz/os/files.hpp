// Files appear whole or not at all, and never in the place of somebody else's.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "fuzz/os/descriptor.hpp"

namespace ruins::os {

namespace fs = std::filesystem;

/// Writes all of `text`, or throws an error that names `what`.
void write_all(int descriptor, std::string_view text, const std::string& what);

Descriptor open_to_read(const fs::path& path);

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

/// A private directory that is removed with all its contents.
class TemporaryDirectory {
  public:
    TemporaryDirectory();
    TemporaryDirectory(const TemporaryDirectory&) = delete;
    TemporaryDirectory& operator=(const TemporaryDirectory&) = delete;
    ~TemporaryDirectory();

    const fs::path& path() const { return path_; }

  private:
    fs::path path_;
};

}  // namespace ruins::os
