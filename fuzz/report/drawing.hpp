// Games drawn for the terminal. Marks are brackets as well as colours, so they survive a pipe.
#pragma once

#include "fuzz/report/story.hpp"

namespace ruins::report {

/// Side by side, as many to a row as fit in 80 columns.
std::string draw_scenes(std::span<const Scene> scenes, bool colour);

std::string draw_story(const Story& story, Translator say, bool colour);

}  // namespace ruins::report
