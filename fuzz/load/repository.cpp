#include "fuzz/load/repository.hpp"

#include "fuzz/load/engine_builds.hpp"

namespace ruins::os {
namespace {

std::optional<fs::path> repository_here() {
    for (fs::path folder = fs::current_path(); folder.has_filename(); folder = folder.parent_path())
        if (fs::exists(folder / ".git")) return folder;
    return std::nullopt;
}

/// Empty if it has none, or is no repository.
std::string first_commit_of(const fs::path& root) {
    return output_of("git", "git",
                     {"--git-dir", fs::absolute(root) / ".git", "rev-list", "--first-parent",
                      "--max-parents=0", "HEAD"},
                     Stop());
}

}  // namespace

fs::path repository_root() {
    if (const auto root = repository_here()) return *root;
    throw std::invalid_argument("--build works inside a git repository, and " +
                                fs::current_path().string() + " is in none.");
}

fs::path repository_standing_for(const fs::path& original) {
    if (!fs::is_directory(original)) return repository_root();
    const auto here = repository_here();
    if (!here || fs::equivalent(*here, original)) return original;
    // A shallow clone lacks its first commit, so there the name decides, as in a campaign.
    if (fs::exists(*here / ".git/shallow") || fs::exists(original / ".git/shallow"))
        return here->filename() == original.filename() ? *here : original;
    const std::string first = first_commit_of(original);
    return !first.empty() && first == first_commit_of(*here) ? *here : original;
}

}  // namespace ruins::os
