// What the peers share: making a legal game of any bytes, judging the engine, and the clock.
#pragma once

#include <ruins/engine.h>
#include <unistd.h>
#include <ruins/solver.hpp>

#include <csignal>
#include <cstdlib>
#include <ctime>
#include <fstream>
#include <string>

namespace race {

/// An input is a byte for K, one for the number of colours, the board and the wall.
inline constexpr int kShortestInput = 2 + 25 + 10;
inline constexpr int kLongestInput = 2 + 25 + 300;

inline std::string setting(const char* name) {
    const char* value = std::getenv(name);
    if (value == nullptr) std::abort();
    return value;
}

/// Half of the games have all seven colours. A piece that would complete a relic on the starting
/// board takes the next colour.
inline void decode(std::span<const std::uint8_t> bytes, ruins::Game& game) {
    const unsigned colours = std::min(7, 3 + bytes[1] % 8);
    game.turn_limit = 1 + bytes[0] % 10;
    std::array<bool, 25> paired{};
    for (int cell = 0; cell < 25; ++cell) {
        const int row = cell / 5;
        const int column = cell % 5;
        for (unsigned piece = 1 + bytes[2 + cell] % colours;; piece = 1 + piece % 7) {
            const bool up = row > 0 && game.board[row - 1][column] == piece;
            const bool left = column > 0 && game.board[row][column - 1] == piece;
            const int partner = cell - (up ? 5 : 1);
            if ((up && left) || ((up || left) && paired[partner])) continue;
            if (up || left) paired[cell] = paired[partner] = true;
            game.board[row][column] = piece;
            break;
        }
    }
    game.wall_size = 0;
    for (const auto byte : bytes.subspan(27)) game.wall[game.wall_size++] = 1 + byte % colours;
}

// AFL++ starts a server, which sets these and then forks the process that plays.
inline const pid_t first_process = getpid();
inline const pid_t its_parent = getppid();

inline double cpu_seconds() {
    const auto of = [](pid_t process) {
        clockid_t clock{};
        timespec time{};
        if (clock_getcpuclockid(process, &clock) != 0 || clock_gettime(clock, &time) != 0) abort();
        return static_cast<double>(time.tv_sec) + 1e-9 * static_cast<double>(time.tv_nsec);
    };
    return of(0) + (getpid() == first_process ? 0 : of(first_process) + of(its_parent));
}

/// At the first wrong answer, or at the limit, writes the result and ends the tool.
inline void try_input(std::span<const std::uint8_t> bytes) {
    if (bytes.size() < kShortestInput || bytes.size() > kLongestInput) return;
    static const double limit = std::stod(setting("RACE_LIMIT"));
    static const double start = cpu_seconds();
    static long inputs = 0;
    static long games = 0;
    static ruins::Game game;
    decode(bytes, game);
    const ruins::Outcome right = ruins::play(game);
    // If the wall runs out, the turns before that still make a legal game.
    if (right.ending == ruins::Ending::kWallExhausted) game.turn_limit = right.turns;
    bool wrong = false;
    if (right.turns > 0) {
        ++games;
        std::array<int, 10> scores{};
        const int turns = ruins_play(game.turn_limit, game.board[0].data(), game.wall.data(),
                                     game.wall_size, scores.data());
        wrong = turns != right.turns ||
                !std::equal(scores.begin(), scores.begin() + turns, right.scores.begin());
    }
    if (++inputs % 256 != 0 && !wrong) return;
    const double seconds = cpu_seconds() - start;
    if (seconds < limit && !wrong) return;
    std::ofstream(setting("RACE_RESULT"))
        << std::boolalpha << R"({"found": )" << wrong << R"(, "seconds": )" << seconds
        << R"(, "games": )" << games << R"(, "inputs": )" << inputs << "}";
    if (getpid() != first_process) kill(its_parent, SIGTERM);
    _exit(0);
}

}  // namespace race
