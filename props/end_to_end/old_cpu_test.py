"""One binary runs on any x86-64."""
import platform
import unittest

from support import RUINS, Case, last_line, numbers_in


@unittest.skipUnless(platform.machine() == "x86_64", "the program is not built for x86-64")
class OldCpu(Case):
    def test_the_engines_agree_on_cpus_before_avx2(self):
        for cpu, target in (("qemu64", "scalar"), ("Nehalem", "ssse3"), ("Westmere", "sse4")):
            output = self.call(
                "qemu-x86_64", "-cpu", cpu, RUINS, "agree", "--games", 200, "--playable"
            ).stdout
            self.assertRegex(output, rf"\A.*\b{target}\b")
            self.assertLessEqual({len(self.engines()), 200}, {*numbers_in(last_line(output))})

    def test_pdep_is_left_unused_where_it_is_slow(self):
        for cpu, target in (
            ("Haswell", "avx2"), ("EPYC-Milan", "avx2"),
            ("EPYC-Rome", "avx2-nopdep"), ("Dhyana,+aes,+pclmulqdq", "avx2-nopdep"),
        ):
            listed = self.call("qemu-x86_64", "-cpu", cpu, RUINS, "list", "targets").stdout
            self.assertEqual(listed.split()[0], target, cpu)
