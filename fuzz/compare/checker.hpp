// One job's part in a long comparison, a chunk of games at a time.
#pragma once

#include <set>

#include "fuzz/compare/agreement.hpp"

namespace ruins::harness {

class Checker {
  public:
    /// It plays its own copies of the plan's subjects.
    explicit Checker(const AgreementPlan& plan);
    virtual ~Checker() = default;

    /// Gets the games of this chunk ready. False if no chunk follows it.
    virtual bool load(std::uint64_t chunk) = 0;
    virtual Agreement compare() = 0;

    /// Compares every step of `games`, which are numbered from `first`.
    Agreement compare_steps(std::span<const Game> games, std::uint64_t first,
                            Comparison::Play play);

    virtual std::vector<Effort> efforts() const { return steps_.efforts(); }
    void restart() { steps_.restart(); }
    void count_as_stored() { steps_.count_as_stored(); }

  protected:
    const AgreementPlan& plan_;
    Comparison steps_;
    /// A finding's input can be large, so a job makes only its first of each signature.
    std::set<Signature> reported_;

  private:
    /// For a game of the last comparison.
    Situations reached_by(const Game& game, std::uint64_t number, std::size_t place) const;
};

std::unique_ptr<Checker> bulk_checker(const AgreementPlan& plan);

}  // namespace ruins::harness
