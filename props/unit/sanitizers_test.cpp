#include "fuzz/load/sanitizers.hpp"

#include <gtest/gtest.h>

namespace ruins::os {
namespace {

TEST(Sanitizers, ReportTheUsersLineAlsoFromInsideTheLibrary) {
    const auto reports = sanitizer_reports(
        "a.cc:7:3: runtime error: index 9 out of bounds\n    #0 0x1 in f a.cc:7\n"
        "    #1 0x2 in main a.cc:20\n"
        "/usr/include/stl_vector.h:1123: Assertion '__n < size()' failed.\n"
        "==1==ERROR: AddressSanitizer: ABRT on unknown address\n    #3 0x3 in at vector:9\n"
        "    #4 0x4 in main a.cc:70\n"
        "==1==ERROR: AddressSanitizer: stack-overflow on address 0x5\n    #0 0x5 in g a.cc:12\n"
        "==1==ERROR: AddressSanitizer: SEGV on unknown address\n"
        "SUMMARY: AddressSanitizer: SEGV\n",
        "a.cc");
    std::vector<std::pair<int, std::string>> seen;
    seen.reserve(reports.size());
    for (const auto& report : reports) seen.emplace_back(report.line, report.what);
    EXPECT_EQ(seen, (decltype(seen){{7, "runtime error: index 9 out of bounds"},
                                    {70, "Assertion '__n < size()' failed"},
                                    {12, "AddressSanitizer: stack-overflow"},
                                    {0, "AddressSanitizer: SEGV"}}));
}

TEST(Sanitizers, TellAnAccessFromAnAddressAndFromOtherSlips) {
    const auto is_access = [](const std::string& report, const std::string& line = "a[i] = 0;") {
        return sanitizer_reports("a.c:2:1: " + report, "a.c",
                                 "#define END(v) &v[v.size()]\n" + line)
            .at(0)
            .is_stray_access;
    };
    const std::string outside = "runtime error: index 5 out of bounds for type 'int [5]";
    EXPECT_TRUE(is_access(outside + "'"));
    EXPECT_TRUE(is_access(outside + "'", "if (a[i] && b[i & 1]) return;"));
    EXPECT_TRUE(is_access("runtime error: index -1 out of bounds for type 'int [5][5]'"));
    EXPECT_TRUE(is_access("Assertion '__n < this->size()' failed."));
    EXPECT_TRUE(is_access("ERROR: AddressSanitizer: global-buffer-overflow on", "f(&a[5]);"));
    EXPECT_TRUE(is_access(outside + "[5]'", "s.grid[r + 1][0] = 0;"));
    EXPECT_TRUE(is_access(outside + "'", "if (!a[i]) push(&queue, b[i]);"));
    EXPECT_FALSE(is_access(outside + "'", "&a[i], 0);"));
    EXPECT_FALSE(is_access("Assertion '__n < this->size()' failed.", "sort(p, END(v));"));
    EXPECT_FALSE(is_access(outside + "'", "while (p < &a[i])"));
    EXPECT_FALSE(is_access(outside + "[5]'", "fill(a[0], a[5], 0);"));
    EXPECT_FALSE(is_access("Assertion '__n < this->size()' failed.", "sort(p, &v[n]);"));
    EXPECT_FALSE(is_access("runtime error: signed integer overflow: 9 * 9"));
    EXPECT_FALSE(is_access("ERROR: AddressSanitizer: stack-overflow on"));
}

}  // namespace
}  // namespace ruins::os
