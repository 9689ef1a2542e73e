#include "fuzz/cli/commands.hpp"

namespace ruins::cli {

ExitStatus run(const Compile& options, const Context& context) {
    os::stop_on_signals(context.stop);
    os::compile_engine(options.file, options.purpose, options.output, context.stop);
    return kNothingWrong;
}

}  // namespace ruins::cli
