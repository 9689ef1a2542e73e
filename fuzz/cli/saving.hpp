// Where the findings of a run go: the folder of --out, and that of --keep.
#pragma once

#include "fuzz/cli/commands.hpp"
#include "fuzz/report/finding_report.hpp"

namespace ruins::cli {

class FindingSaver {
  public:
    /// Reads the kept games, and throws if it could not save later.
    explicit FindingSaver(const Search& search);

    const harness::GameLists& kept_files() const { return kept_files_; }

    /// Its games, its page and its finding.json. Every finding is to be told even if none can be
    /// saved, so an error waits for throw_if_unsaved().
    report::Saved save(const harness::Finding& finding, const report::Page& page,
                       report::Translator say = report::kEnglish);
    void throw_if_unsaved() {
        if (unsaved_) std::rethrow_exception(std::exchange(unsaved_, nullptr));
    }

  private:
    os::FindingsDirectory directory_;
    os::fs::path keep_;
    harness::GameLists kept_files_;
    std::exception_ptr unsaved_;
};

/// `kept` and then `others`, made legal unless one of `engines` takes illegal games.
harness::GameLists after_kept(harness::GameLists kept, std::vector<Game> others,
                              harness::SubjectSpan engines);

std::vector<Game> all_in(const harness::GameLists& lists);

/// What the catalogue says of the finding, which gains the names of its mistakes. Often nothing.
std::string advice_for(harness::Finding& finding, const harness::Subjects& subjects,
                       const Stop& stop);

}  // namespace ruins::cli
