"""The installed program and library, away from the checkout."""
import shutil

from support import BIN, EXAMPLE, HERE, ROOT, Case

UNNEEDED = [
    f"-DCMAKE_DISABLE_FIND_PACKAGE_{name}=ON"
    for name in ("CLI11", "fmt", "nlohmann_json", "GTest", "rapidcheck", "benchmark")
]


class Install(Case):
    def consume(self, *options):
        self.call(
            "cmake", "-S", HERE / "consumer", "-B", "build", "-G", "Ninja", *UNNEEDED, *options
        )
        self.call("cmake", "--build", "build")
        self.assertEqual(self.call("build/consumer", input=EXAMPLE.read_text()).stdout, "17 3\n")

    def test_find_package(self):
        self.call("cmake", "--install", BIN.parent, "--prefix", self.home / "prefix")
        self.consume(f"-DCMAKE_PREFIX_PATH={self.home}/prefix")

    def test_fetch_content(self):
        shutil.copytree(ROOT, self.home / "origin", ignore=shutil.ignore_patterns(".*", "corpus"))
        for step in (
            "init -b main",
            "add .",
            "-c user.name=test -c user.email=test@localhost commit -m all",
        ):
            self.call("git", "-C", "origin", *step.split())
        self.consume(f"-DRUINS_URL={(self.home / 'origin').as_uri()}")

    def test_the_debian_package(self):
        self.call("cpack", "--config", BIN.parent / "CPackConfig.cmake", "-B", self.home)
        [package] = self.home.glob("ruins_*.deb")
        self.assertIn("libhwy1", self.call("dpkg-deb", "--field", package, "Depends").stdout)
        self.call("dpkg-deb", "--extract", package, "root")
        program = self.home / "root/usr/bin/ruins"
        self.assertNotIn(str(ROOT / "corpus").encode(), program.read_bytes())
        wrong = self.solution("solution.c", ("times <= 3", "times < 3"))
        self.assertIn("[no-270]", self.call(program, "check", wrong, status=1).stdout)
