// A plain main for the fuzz targets, so that ordinary builds run the corpus as a test.

#include <cstdlib>

#include "fuzz/base/errors.hpp"
#include "fuzz/os/environment.hpp"
#include "fuzz/os/files.hpp"
#include "fuzz/os/terminal.hpp"

extern "C" int LLVMFuzzerInitialize(const int* count, char*** arguments);
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size);

int main(int count, char** arguments) try {
    using namespace ruins::os;
    LLVMFuzzerInitialize(&count, &arguments);
    std::size_t replayed = 0;
    const std::string target = setting("RUINS_TARGET");
    const auto replay = [&](const fs::path& file) {
        // A bug may be in one instruction set's code alone, and which one the input picks depends
        // on the CPU.
        const bool on_all =
            target.empty() && fs::absolute(file).parent_path().filename() == "regressions";
        setenv("RUINS_TARGET", on_all ? "all" : target.c_str(), 1);
        // Said beforehand, as a crash, a hang or a sanitizer leaves no chance to say it after.
        note("replaying " + file.string());
        const std::string input = read_file(file, SIZE_MAX);
        LLVMFuzzerTestOneInput(reinterpret_cast<const std::uint8_t*>(input.data()), input.size());
        ++replayed;
    };
    for (int i = 1; i < count; ++i) {
        if (!fs::is_directory(arguments[i])) {
            replay(arguments[i]);
            continue;
        }
        for (const auto& entry : fs::recursive_directory_iterator(arguments[i]))
            if (entry.is_regular_file()) replay(entry);
    }
    if (replayed == 0) throw std::invalid_argument("give files or directories to replay");
    note(fmt::format("replayed {} inputs", replayed));
} catch (const std::exception& error) {
    ruins::os::note(error.what());
    return ruins::kCouldNotDoTheJob;
}
