#pragma once

#include <ruins/solver.hpp>

#include <fstream>
#include <vector>

namespace ruins::props {

/// The games of corpus/gates/boards.txt: one turn each, and no wall.
inline std::vector<Game> gate_games() {
    constexpr int kLinesInGame = kSide + 2;
    std::ifstream file(RUINS_CORPUS "/gates/boards.txt");
    std::vector<Game> games;
    std::string text;
    for (std::string line; std::getline(file, line);) {
        text += line + '\n';
        if (std::ranges::count(text, '\n') < kLinesInGame) continue;
        games.push_back(parse(text));
        text.clear();
    }
    if (games.empty()) throw std::runtime_error("corpus/gates/boards.txt holds no game");
    return games;
}

}  // namespace ruins::props
