#include <ruins/solver.hpp>

#include <iostream>

int main() try {
    std::string text;
    std::getline(std::cin, text, '\0');
    std::cout << ruins::to_text(ruins::play(ruins::parse(text)));
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 2;
}
