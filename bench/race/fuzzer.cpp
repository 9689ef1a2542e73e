// The target of libFuzzer, and of AFL++, whose driver runs it in persistent mode.
#include "peer.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    race::try_input({data, size});
    return 0;
}
