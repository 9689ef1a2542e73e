// A circuit as a list of gates, and what it computes when one of them is stuck.
#pragma once

#include <ruins/detail/step.hpp>

#include <bit>
#include <bitset>
#include <span>
#include <vector>

namespace ruins::props {

struct Gate {
    enum Kind { kGiven, kAnd, kOr, kXor, kAndNot };

    Kind kind = kGiven;
    int a = 0;
    int b = 0;
};

/// Each gate comes after those that it reads. The constants 0 and 1 come first, then the inputs.
using Netlist = std::vector<Gate>;
inline constexpr int kConstants = 2;

/// A slice that adds a gate to its netlist for each operation, unless a constant settles it.
struct Wire {
    Wire() = default;
    explicit Wire(detail::Cells constant) : gate(constant != 0 ? 1 : 0) {}
    Wire(Netlist& owner, Gate added) : netlist(&owner), gate(static_cast<int>(owner.size())) {
        owner.push_back(added);
    }

    friend Wire operator&(Wire a, Wire b) {
        if (a.gate > b.gate) std::swap(a, b);
        if (a.gate >= kConstants) return join(Gate::kAnd, a, b);
        return a.gate == 0 ? a : b;
    }
    friend Wire operator|(Wire a, Wire b) {
        if (a.gate > b.gate) std::swap(a, b);
        if (a.gate >= kConstants) return join(Gate::kOr, a, b);
        return a.gate == 0 ? b : a;
    }
    friend Wire operator^(Wire a, Wire b) {
        if (a.gate > b.gate) std::swap(a, b);
        if (a.gate == 0) return b;
        return b.gate == 1 ? Wire() : join(Gate::kXor, a, b);
    }
    friend Wire AndNot(Wire excluded, Wire wire) {
        if (excluded.gate == 0) return wire;
        return excluded.gate == 1 || wire.gate == 0 ? Wire() : join(Gate::kAndNot, excluded, wire);
    }

    Netlist* netlist = nullptr;
    int gate = 0;

  private:
    static Wire join(Gate::Kind kind, Wire a, Wire b) {
        return {*(a.netlist ? a : b).netlist, {kind, a.gate, b.gate}};
    }
};

/// A gate whose output is always `value`.
struct Fault {
    int gate;
    bool value;
};

/// A slice of plain bits, one for each of many cases.
struct Cases {
    static constexpr std::size_t kSize = 512;

    Cases() = default;
    explicit Cases(const std::bitset<kSize>& values) : bits(values) {}
    explicit Cases(detail::Cells constant) {
        if (constant != 0) bits.set();
    }

    friend Cases operator&(const Cases& a, const Cases& b) { return Cases(a.bits & b.bits); }
    friend Cases operator|(const Cases& a, const Cases& b) { return Cases(a.bits | b.bits); }
    friend Cases operator^(const Cases& a, const Cases& b) { return Cases(a.bits ^ b.bits); }
    friend Cases AndNot(const Cases& a, const Cases& b) { return Cases(~a.bits & b.bits); }
    friend bool identical(const Cases& a, const Cases& b) { return a.bits == b.bits; }

    std::bitset<kSize> bits;
};

/// The value of every gate, as Cases or as a prover's terms, both without a fault and with one.
template <class Slice>
class Simulation {
  public:
    Simulation(const Netlist& netlist, std::span<const Slice> inputs)
        : netlist_(netlist),
          readers_(netlist.size()),
          faulty_{Slice(0U), Slice(1U)},
          stale_(netlist.size() / 64 + 1) {
        faulty_.insert(faulty_.end(), inputs.begin(), inputs.end());
        for (const Gate& gate : std::span(netlist).subspan(faulty_.size())) {
            for (const int read : {gate.a, gate.b}) readers_[read].push_back(faulty_.size());
            faulty_.push_back(output_of(gate));
        }
        sound_ = faulty_;
    }

    const Slice& sound(int gate) const { return sound_[gate]; }
    const Slice& faulty(int gate) const { return faulty_[gate]; }

    /// Replaces the last fault. Only gates that read a changed value are worked out again.
    void plant(Fault fault) {
        for (const int gate : changed_) faulty_[gate] = sound_[gate];
        changed_.clear();
        set(fault.gate, Slice(fault.value ? 1U : 0U));
        for (std::size_t word = 0; word < stale_.size(); ++word) {
            while (stale_[word] != 0) {
                const int gate = 64 * word + std::countr_zero(stale_[word]);
                stale_[word] &= stale_[word] - 1;
                set(gate, output_of(netlist_[gate]));
            }
        }
    }

    /// Where the fault changes any of `gates`.
    Slice change_in(std::span<const int> gates) const {
        Slice change(0U);
        for (const int gate : gates)
            if (!identical(sound_[gate], faulty_[gate]))
                change = change | (sound_[gate] ^ faulty_[gate]);
        return change;
    }

  private:
    Slice output_of(const Gate& gate) const {
        const Slice& a = faulty_[gate.a];
        const Slice& b = faulty_[gate.b];
        switch (gate.kind) {
            case Gate::kAnd: return a & b;
            case Gate::kOr: return a | b;
            case Gate::kXor: return a ^ b;
            default: return AndNot(a, b);
        }
    }

    void set(int gate, const Slice& value) {
        if (identical(value, sound_[gate])) return;
        faulty_[gate] = value;
        changed_.push_back(gate);
        for (const int reader : readers_[gate]) stale_[reader / 64] |= 1ULL << reader % 64;
    }

    const Netlist& netlist_;
    std::vector<std::vector<int>> readers_;
    std::vector<Slice> sound_;
    std::vector<Slice> faulty_;
    std::vector<int> changed_;
    std::vector<std::uint64_t> stale_;  // One bit a gate.
};

}  // namespace ruins::props
