// `ruins campaign` and `ruins bench` are Python programs that are installed with this one.
#include "fuzz/cli/commands.hpp"

namespace ruins::cli {

void become_script(const std::string& name, const std::vector<std::string>& arguments) {
    // The system's comes first, as only it sees the system's packages.
    const std::string python =
        os::find_program("/usr/bin/python3").value_or(os::find_program("python3").value_or(""));
    if (python.empty())
        throw std::runtime_error(fmt::format(
            "`ruins {}` needs Python 3.11 or later. On Debian: apt install python3", name));
    os::Words words{python, "-B", os::installed_file("scripts/" + name)};
    words.insert(words.end(), arguments.begin(), arguments.end());
    os::become(
        {words, {{"RUINS_INSTALLED", os::own_program()}, {"RUINS_CLANG", os::clang_name()}}});
}

}  // namespace ruins::cli
