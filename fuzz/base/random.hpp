// The standard distributions differ between libraries, and a seed must give the same games on all.
#pragma once

#include <cstdint>
#include <string_view>

namespace ruins {

/// SplitMix64, by Steele, Lea and Flood.
class Random {
  public:
    /// Each `stream` of a seed is a sequence of its own.
    explicit Random(std::uint64_t seed, std::uint64_t stream = 0)
        : state_(mix(mix(seed + kGamma) ^ stream)) {}

    std::uint64_t bits() { return mix(state_ += kGamma); }

    int below(int bound) { return static_cast<int>((bits() >> 32) * bound >> 32); }
    int between(int lowest, int highest) { return lowest + below(highest - lowest + 1); }
    bool one_in(int chances) { return below(chances) == 0; }

  private:
    static constexpr std::uint64_t kGamma = 0x9E3779B97F4A7C15;

    static constexpr std::uint64_t mix(std::uint64_t value) {
        value = (value ^ value >> 30) * 0xBF58476D1CE4E5B9;
        value = (value ^ value >> 27) * 0x94D049BB133111EB;
        return value ^ value >> 31;
    }

    std::uint64_t state_;
};

/// FNV-1a. Unlike std::hash, it is the same everywhere.
struct TextHash {
    std::uint64_t value = 0xCBF29CE484222325;

    TextHash& add(std::string_view text) {
        for (const unsigned char byte : text) value = (value ^ byte) * 0x100000001B3;
        return *this;
    }
};

}  // namespace ruins
