#pragma once

#include "fuzz/subject/engines.hpp"

namespace ruins::harness {

/// A subject as the laws need it: restarted for each call, taking any game, and saying how each
/// ended. Our fastest engine is the fallback for what the subject cannot do.
class Player {
  public:
    /// Thrown when the subject does not answer.
    struct Faulted : std::exception {
        explicit Faulted(Fault given) : fault(std::move(given)) {}
        Fault fault;
    };

    Player(Subject& subject, const Limits& limits) : subject_(subject), limits_(limits) {}

    const Traits& traits() const { return subject_.traits; }

    std::vector<Outcome> outcomes(std::span<const Game> games) const;
    Outcome outcome(const Game& game) const { return outcomes({&game, 1}).front(); }
    Playthrough playthrough(const Game& game) const;

  private:
    void play(std::span<const Game> games, const Results& results) const;
    void play_as_it_can(const GameBatch& batch, const Results& results) const;

    Subject& subject_;
    Limits limits_;
};

}  // namespace ruins::harness
