// One self-contained HTML page to step through a game.
#pragma once

#include "fuzz/report/story.hpp"

namespace ruins::report {

struct Page {
    struct Listing {
        std::string label;
        std::string text;
    };
    struct Play {
        std::string label;
        Story story;
    };

    /// All of these are plain text, and stay so.
    std::string title;
    std::vector<std::string> paragraphs{};
    std::vector<Listing> listings{};
    std::vector<Play> plays{};  ///< Shown side by side, in step.
    std::string failure{};      ///< What an engine did. It comes first.
};

/// `text`, so that it stays text in HTML or XML.
std::string as_markup(const std::string& text);

std::string to_html(const Page& page, Translator say);

/// Whether a file that begins with `start` is such a page.
bool is_our_page(std::string_view start);

}  // namespace ruins::report
