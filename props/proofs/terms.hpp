// Z3 terms that the solver's templates accept as their word type.
#pragma once

#include <z3++.h>

#include <ruins/detail/step.hpp>

namespace ruins::props {

inline z3::context& prover() {
    static z3::context context;
    return context;
}

/// A 32-bit word, for the templates that hold a whole board in three of them.
struct WordTerm {
    explicit WordTerm(z3::expr value) : term(std::move(value)) {}
    explicit WordTerm(detail::Cells constant) : term(prover().bv_val(constant, 32)) {}

    z3::expr bit(int index) const { return term.extract(index, index) == prover().bv_val(1, 1); }

    friend WordTerm operator&(const WordTerm& a, const WordTerm& b) {
        return WordTerm(a.term & b.term);
    }
    friend WordTerm operator|(const WordTerm& a, const WordTerm& b) {
        return WordTerm(a.term | b.term);
    }
    friend WordTerm operator^(const WordTerm& a, const WordTerm& b) {
        return WordTerm(a.term ^ b.term);
    }
    friend WordTerm AndNot(const WordTerm& a, const WordTerm& b) {
        return WordTerm(~a.term & b.term);
    }

    z3::expr term;
};

template <int kBits>
WordTerm ShiftLeft(const WordTerm& word) {
    return WordTerm(z3::shl(word.term, kBits));
}

template <int kBits>
WordTerm ShiftRight(const WordTerm& word) {
    return WordTerm(z3::lshr(word.term, kBits));
}

/// One game's bit of a slice. No operation on slices mixes games, so one stands for all.
struct BitTerm {
    BitTerm() = default;
    explicit BitTerm(z3::expr value) : term(std::move(value)) {}
    explicit BitTerm(detail::Cells constant) : term(prover().bool_val(constant != 0)) {}
    // Copies only: the move assignment of Z3 4.8.12 leaks the term that it replaces.
    BitTerm(const BitTerm&) = default;
    BitTerm& operator=(const BitTerm&) = default;
    ~BitTerm() = default;

    friend BitTerm operator&(const BitTerm& a, const BitTerm& b) {
        return BitTerm(a.term && b.term);
    }
    friend BitTerm operator|(const BitTerm& a, const BitTerm& b) {
        return BitTerm(a.term || b.term);
    }
    friend BitTerm operator^(const BitTerm& a, const BitTerm& b) {
        return BitTerm(a.term != b.term);
    }
    friend BitTerm AndNot(const BitTerm& a, const BitTerm& b) { return BitTerm(!a.term && b.term); }

    z3::expr term = prover().bool_val(false);
};

inline BitTerm unknown_bit(const std::string& name) {
    return BitTerm(prover().bool_const(name.c_str()));
}

/// Whether some values of the unknowns make `claim` false. Giving up is an error.
inline bool has_counterexample(const z3::expr& claim) {
    z3::solver solver(prover(), "QF_BV");
    solver.add(!claim);
    const z3::check_result result = solver.check();
    if (result == z3::unknown) throw std::runtime_error("Z3 gave up: " + solver.reason_unknown());
    return result == z3::sat;
}

}  // namespace ruins::props
