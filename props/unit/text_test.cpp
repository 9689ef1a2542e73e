// Bytes become text, and text stays text.
#include "fuzz/base/text.hpp"

#include <gtest/gtest.h>

#include "fuzz/reader/decoder.hpp"

namespace ruins {
namespace {

using namespace std::string_literals;

TEST(Text, NoControlCharacterReachesATerminal) {
    EXPECT_EQ(printable("예\033[2J\xFF\u009B\u202E"), R"(예\x1b[2J\xff\x9b\u202e)");
    EXPECT_EQ(printable(R"("C:\풀이\" 90°)"), R"("C:\풀이\" 90°)");
    for (int byte = 0; byte < 256; ++byte)
        for (const char c : printable({"\""s + static_cast<char>(byte)}))
            EXPECT_TRUE(c >= ' ' && c <= '~') << byte;
}

TEST(Text, AShellWordIsOneWord) {
    EXPECT_EQ(shell_word("a/b.in"), "a/b.in");
    EXPECT_EQ(shell_word("it's $x"), R"('it'\''s $x')");
    EXPECT_EQ(shell_word("a\n'\\\u202E"), R"($'a\x0a\x27\x5c\xe2\x80\xae')");
}

TEST(Text, NumbersHaveCommas) { EXPECT_EQ(with_commas(1234567), "1,234,567"); }

TEST(Text, SourcesBecomeUtf8) {
    EXPECT_EQ(harness::to_utf8("\xEF\xBB\xBF예"), "예");
    EXPECT_EQ(harness::to_utf8("\xFF\xFE"
                               "a\0"s),
              "a");
    EXPECT_EQ(harness::to_utf8(""), "");
}

TEST(Text, NoSourcesEncodingIsGuessed) {
    // A detector takes so short a text for another encoding.
    EXPECT_EQ(harness::to_utf8("int é;"), "int é;");
    // Comments in CP949 and Latin-1 lose their letters, and the code around them nothing.
    EXPECT_EQ(harness::to_utf8("# \xC0\xAF\xB9\xB0\nprint('\\n')"),
              "# \uFFFD\uFFFD\uFFFD\uFFFD\nprint('\\n')");
    EXPECT_EQ(harness::to_utf8("/* caf\xE9*/"), "/* caf\uFFFD*/");
    EXPECT_THROW(harness::to_utf8("i\0n\0t\0"s), std::invalid_argument);
}

}  // namespace
}  // namespace ruins
