// Running code that was built with ASan and UBSan, and reading what they say.
#pragma once

#include "fuzz/load/build.hpp"

namespace ruins::os {

/// These checks need the address of a `static const` member, which optimised code may do without.
/// So a build that does not link is tried again with this.
inline constexpr const char* kFewerChecks = "-fno-sanitize=null,alignment,object-size";

/// `command`, for a program or library that was built with the sanitizers.
Command under_sanitizers(Command command);

/// The reports in `errors`. Their lines are those of `file`, whose text is `source`.
std::vector<harness::SanitizerReport> sanitizer_reports(const std::string& errors,
                                                        const std::string& file,
                                                        const std::string& source = "");

}  // namespace ruins::os
