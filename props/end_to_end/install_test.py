"""The installed program and library, away from the checkout."""
import os
import shutil

from engine_support import ROW_FIRST, EngineCase
from repository_support import READS_TOO_FAR
from support import BIN, EXAMPLE, HERE, ROOT, RUINS

UNNEEDED = [
    f"-DCMAKE_DISABLE_FIND_PACKAGE_{name}=ON"
    for name in ("CLI11", "fmt", "nlohmann_json", "GTest", "rapidcheck", "benchmark")
]
AGREES = "ctest", "--test-dir", "build", "-R", "agrees"


class Install(EngineCase):
    def consume(self, *options):
        options = (*UNNEEDED, f"-DENGINE={self.engine()}", *options)
        self.call("cmake", "-S", HERE / "consumer", "-B", "build", "-G", "Ninja", *options)
        self.call("cmake", "--build", "build")
        self.assertEqual(self.call("build/consumer", input=EXAMPLE.read_text()).stdout, "17 3\n")
        self.call(*AGREES, "--no-tests=error")
        self.engine(ROW_FIRST)
        self.call("cmake", "--build", "build")
        failed = self.call(*AGREES, "--output-on-failure", status=8)
        self.assertIn("[tie-row-first]", failed.stdout)

    def test_find_package(self):
        self.call("cmake", "--install", BIN.parent, "--prefix", self.home / "prefix")
        self.consume(f"-DCMAKE_PREFIX_PATH={self.home}/prefix")

    def test_the_example_needs_neither_cpp_nor_highway_and_its_library_is_sanitized(self):
        self.call("cmake", "--install", BIN.parent, "--prefix", self.home / "pre fix")
        example = self.home / "pre fix/share/doc/ruins/docs/example"
        source = shutil.copytree(example, self.home / "my solver")
        self.assertTrue(os.access(source / "build.sh", os.X_OK))
        options = f"-DCMAKE_PREFIX_PATH={self.home}/pre fix", "-DCMAKE_DISABLE_FIND_PACKAGE_hwy=ON"
        # Neither may reach the sanitized build.
        own = 'set(CMAKE_C_FLAGS -fPIC)\nset(CMAKE_ARCHIVE_OUTPUT_DIRECTORY ${CMAKE_SOURCE_DIR})\n'
        project = source / "CMakeLists.txt"
        text = project.read_text().replace("add_library", own + "add_library")
        text = text.replace("ARGUMENTS", "ARGUMENTS --keep kept")
        project.write_text(text.replace("PRIVATE rules", "PRIVATE $<BUILD_INTERFACE:rules>"))
        self.call("cmake", "-S", source, "-B", "build", "-G", "Ninja", *options)
        file, right, wrong = READS_TOO_FAR
        (source / file).write_text((source / file).read_text().replace(right, wrong))
        self.call("cmake", "--build", "build")
        tests = self.call("ctest", "--test-dir", "build", "--output-on-failure", status=8).stdout
        self.assertRegex(tests, rf"runtime error: .*{source / file}:\d+")
        self.assertTrue(list(source.glob("kept/*.in")))
        self.assertRegex(tests, r"mine.laws \.* +Passed")
        self.assertNotIn(b"__asan", (source / "librules.a").read_bytes())

    def test_fetch_content(self):
        """With RUINS_LONG_TESTS set, it builds the program and each instruction set: minutes."""
        shutil.copytree(ROOT, self.home / "origin", ignore=shutil.ignore_patterns(".*"))
        for step in (
            "init -b main",
            "add .",
            "-c user.name=test -c user.email=test@localhost commit -m all",
        ):
            self.call("git", "-C", "origin", *step.split())
        shortcuts = [] if os.environ.get("RUINS_LONG_TESTS") else [
            f"-DRUINS_PROGRAM={RUINS}",
            "-DCMAKE_CXX_FLAGS=-DHWY_COMPILE_ONLY_STATIC -DRUINS_KEEP_LOOPS",
        ]
        self.consume(f"-DRUINS_URL={(self.home / 'origin').as_uri()}", *shortcuts)
