// Source files as people save them, and the lines in them.
#include "fuzz/load/build.hpp"

#include <gtest/gtest.h>

namespace ruins::os {
namespace {

TEST(Source, FindsJavasMainClass) {
    const JavaProgram program = prepare_java(
        "package a.b; // public class Decoy\nclass Helper { String s = \"}\"; char c = '{'; }\n"
        "public class 유적 { public static void main(String[] a) {} }");
    EXPECT_EQ(program.main_class, "유적");
    EXPECT_EQ(program.package, "a.b");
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

TEST(Source, NotesAPublicClassBesideMain) {
    for (const char* source :
         {"public class Node {} public class Main {}", "public class Main {} public class Node {}"})
        EXPECT_EQ(prepare_java(source).public_class, "Node");
}

TEST(Source, TakesARecordForAClass) {
    EXPECT_EQ(
        prepare_java("public record Ruins() { public static void main(String[] a) {} }").main_class,
        "Ruins");
}

TEST(Stacks, PointAtTheLoopAndNotAtWhatItCalls) {
    EXPECT_EQ(lines_in({{5, 30, 50}}), (Stack{5, 30, 50}));
    EXPECT_EQ(lines_in({{5, 30, 50}, {6, 30, 50}, {}}), (Stack{5, 30, 50}));
    EXPECT_EQ(lines_in({{5, 30, 50}, {12, 31, 50}, {6, 30, 50}, {9}}), (Stack{30, 50}));
    EXPECT_EQ(lines_in({{5, 30, 50}, {30, 50}, {}}), (Stack{30, 50}));
    EXPECT_EQ(lines_in({{}}), Stack{});
    EXPECT_EQ(stacks_in("a:1 # a:2 b:3 a:4 # a:? a:4", "#", "a:"),
              (std::vector<Stack>{{2, 4}, {}}));
}

}  // namespace
}  // namespace ruins::os
