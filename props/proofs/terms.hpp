// Z3 terms that the solver's templates accept as their word type.
#pragma once

#include <z3++.h>

#include <ruins/detail/step.hpp>

#include <optional>

namespace ruins::props {

inline z3::context& prover() {
    static z3::context context;
    return context;
}

/// A 32-bit word, for the templates that hold a whole board in three of them.
struct WordTerm {
    WordTerm() = default;
    explicit WordTerm(z3::expr value) : term(std::move(value)) {}
    explicit WordTerm(detail::Cells constant) : term(prover().bv_val(constant, 32)) {}
    // Copies only: the move assignment of Z3 4.8.12 leaks the term that it replaces.
    WordTerm(const WordTerm&) = default;
    WordTerm& operator=(const WordTerm&) = default;
    ~WordTerm() = default;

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

    friend WordTerm operator+(const WordTerm& a, const WordTerm& b) {
        return WordTerm(a.term + b.term);
    }
    friend WordTerm operator-(const WordTerm& a, const WordTerm& b) {
        return WordTerm(a.term - b.term);
    }
    friend z3::expr operator>(const WordTerm& a, const WordTerm& b) {
        return z3::ugt(a.term, b.term);
    }

    z3::expr term = prover().bv_val(0, 32);
};

inline WordTerm unknown_word(const std::string& name) {
    return WordTerm(prover().bv_const(name.c_str(), 32));
}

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
    // Copies only, as in WordTerm.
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
    /// Z3 keeps one copy of each term, so this says that the two were built by the same gates.
    friend bool identical(const BitTerm& a, const BitTerm& b) { return z3::eq(a.term, b.term); }

    z3::expr term = prover().bool_val(false);
};

template <std::size_t kCount>
std::array<BitTerm, kCount> unknown_bits(const std::string& name) {
    std::array<BitTerm, kCount> bits;
    for (std::size_t i = 0; i < kCount; ++i)
        bits[i] = BitTerm(prover().bool_const((name + '.' + std::to_string(i)).c_str()));
    return bits;
}

/// Values of the unknowns that make `condition` true, if there are any. Giving up is an error.
inline std::optional<z3::model> example_of(const z3::expr& condition) {
    constexpr unsigned kPatienceInMilliseconds = 300'000;
    z3::solver solver(prover(), "QF_FD");
    solver.set("timeout", kPatienceInMilliseconds);
    solver.add(condition);
    const z3::check_result result = solver.check();
    if (result == z3::unknown) throw std::runtime_error("Z3 gave up: " + solver.reason_unknown());
    return result == z3::sat ? std::optional(solver.get_model()) : std::nullopt;
}

inline bool always(const z3::expr& claim) { return !example_of(!claim); }

}  // namespace ruins::props
