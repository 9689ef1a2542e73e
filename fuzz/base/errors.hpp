// Whatever is thrown ends the program with its message and status 2.
#pragma once

#include <cerrno>
#include <span>
#include <stdexcept>
#include <string>
#include <system_error>

namespace ruins {

enum ExitStatus { kNothingWrong = 0, kFoundSomething = 1, kCouldNotDoTheJob = 2 };

/// Its message begins with `file:line:` and needs no other prefix.
class InputError : public std::runtime_error {
  public:
    using std::runtime_error::runtime_error;
};

/// Its message has lines that are worth keeping, such as a compiler's.
class LongError : public std::runtime_error {
  public:
    using std::runtime_error::runtime_error;
};

/// Throws "`action`: what errno says".
[[noreturn]] inline void throw_errno(const std::string& action) {
    throw std::system_error(errno, std::generic_category(), action);
}

[[noreturn]] inline void throw_unknown_name(std::string_view name, const std::string& noun) {
    throw std::invalid_argument("there is no " + noun + " '" + std::string(name) +
                                "'. See `ruins list " + noun + "s`.");
}

/// The entry of `list` with this name. Otherwise throws, saying where the names are listed.
template <class Entry>
const Entry& find_named(std::span<const Entry> list, std::string_view name, const char* noun) {
    for (const Entry& entry : list)
        if (entry.name == name) return entry;
    throw_unknown_name(name, noun);
}

}  // namespace ruins
