// Source files as people save them.
#include "fuzz/linux/source.hpp"

#include <gtest/gtest.h>

namespace ruins::os {
namespace {

using Words = std::vector<std::string>;

TEST(Source, FindsJavasMainClass) {
    const JavaProgram program = prepare_java(
        "package a.b; // public class Decoy\nclass Helper { String s = \"}\"; char c = '{'; }\n"
        "public class 유적 { public static void main(String[] a) {} }");
    EXPECT_EQ(program.main_class, "a.b.유적");
    EXPECT_NE(program.source.find("       class 유적 { public static"), std::string::npos);
}

TEST(Source, PrefersMainThenThePublicClass) {
    const auto main_of = [](const std::string& first, const std::string& second) {
        const std::string body = " { public static void main(String[] a) {} }\n";
        return prepare_java(first + body + second + body).main_class;
    };
    EXPECT_EQ(main_of("class Test", "public final class Ruins"), "Ruins");
    EXPECT_EQ(main_of("public class Test", "class Main"), "Main");
    EXPECT_EQ(main_of("class A", "class B"), "A");
}

TEST(Source, LosesItsCodingCommentAndNothingElse) {
    for (const char* code : {"import sys\nsys.stdin = open('a', encoding='utf-8')", "coding=1",
                             "\n\n# coding: a", "#\rcoding=1", ""})
        EXPECT_EQ(without_coding_comment(code), code);
    EXPECT_EQ(without_coding_comment("#!python\r\n # coding: cp949\r\n"),
              "#!python\r\n # Coding: cp949\r\n");
}

TEST(Source, FindsTheFilesThatAreRead) {
    EXPECT_EQ(files_read_by(R"(#define IN "a"
                               const char name[] = "b", *out = "c";
                               freopen(IN, "r", stdin); fopen(name, "rb"); fopen(out, "w");
                               open('d', encoding='utf-8') open('e', 'w') new FileReader("f"))"),
              (Words{"a", "b", "d", "f"}));
    EXPECT_EQ(files_read_by(R"(// freopen("a", "r", stdin);
                               freopen("C:\\b", "r", stdin); freopen("c", "w", stdout); ifstream in("d");)"),
              (Words{R"(C:\b)", "d"}));
}

}  // namespace
}  // namespace ruins::os
