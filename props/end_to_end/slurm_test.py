"""A campaign on a real one-node Slurm, which the test starts on loopback and stops. Needs root."""
import json
import os
import re
import shutil
import socket
import subprocess

from campaign_support import ONE_SLICE
from repository_support import EXAMPLE_REPOSITORY, PLAIN_BUILD, WRONG
from support import BIN, ROOT, Case

SETTINGS = """
ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
SlurmctldPort={ports[0]}
SlurmdPort={ports[1]}
SlurmUser=root
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
AuthInfo=socket={home}/munge.socket
StateSaveLocation={home}/saved
SlurmdSpoolDir={home}/spool
SlurmctldPidFile={home}/slurmctld.pid
SlurmdPidFile={home}/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SlurmdParameters=config_overrides
NodeName=localhost NodeAddr=127.0.0.1 CPUs=2 RealMemory=8000
PartitionName=all Nodes=ALL Default=YES State=UP
"""


def free_ports():
    with socket.create_server(("127.0.0.1", 0)) as a, socket.create_server(("127.0.0.1", 0)) as b:
        return a.getsockname()[1], b.getsockname()[1]


class Slurm(Case):
    def daemon(self, *words):
        process = self.start(*words, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        self.addCleanup(process.wait)
        self.addCleanup(process.terminate)

    def ask(self, *words):
        return subprocess.run(words, **self.options({})).stdout.strip()

    def setUp(self):
        super().setUp()
        self.home.chmod(0o755)
        key = self.home / "munge.key"
        key.write_bytes(os.urandom(128))
        key.chmod(0o600)
        self.daemon(
            "munged", "-F", "--force", f"--key-file={key}", f"--socket={self.home}/munge.socket",
            f"--pid-file={self.home}/munge.pid", f"--seed-file={self.home}/munge.seed",
        )
        self.wait_until((self.home / "munge.socket").exists)
        (self.home / "slurm.conf").write_text(SETTINGS.format(ports=free_ports(), home=self.home))
        self.environment["SLURM_CONF"] = str(self.home / "slurm.conf")
        # Slurm listens on the address of the host's name, so theirs is made localhost.
        for daemon in ("slurmctld", "slurmd"):
            self.daemon("unshare", "--uts", "sh", "-c", f"hostname localhost && exec {daemon} -D")
        self.wait_until(lambda: self.ask("sinfo", "-h", "-o", "%t") == "idle")
        self.addCleanup(self.ask, "scancel", "--partition=all")

    def test_the_merge_names_the_shard_that_died(self):
        directory = self.home / "shared dir"
        reply = self.call(
            ROOT / "scripts/campaign", "submit", "--no-build", "--dir", directory, "--shards", 3,
            "--time", ONE_SLICE, "--sbatch=--partition=all", "--sbatch=--comment=shards",
            "--sbatch=--hold",
        )
        jobs = self.ask("squeue", "-h", "-o", "%j %m %l %k").splitlines()
        self.assertEqual(
            set(jobs), {"ruins-shard 3G 21:00 shards", "ruins-merge 3G 1:00:00 (null)"}
        )
        # To write its first page, this shard waits for a reader, and so runs until it is killed.
        (directory / "shards/1").mkdir(parents=True)
        os.mkfifo(directory / "shards/1/.report.html.tmp")
        array = re.search(r"\d+", reply.stdout)[0]
        self.call("scontrol", "release", array)
        self.wait_until((directory / "shards/1/report.json").exists)
        self.call("scancel", "--signal=KILL", "--full", f"{array}_1")
        self.wait_until(lambda: not self.ask("squeue", "-h"), 600)

        report = json.loads((directory / "report.json").read_text())
        shards = [json.loads(path.read_text()) for path in directory.glob("shards/*/report.json")]
        self.assertEqual([dead["shard"] for dead in report["dead_shards"]], [1])
        self.assertEqual(report["verdict"], "incomplete")
        self.assertEqual(
            sorted(shard["state"] == "finished" for shard in shards), [False, True, True]
        )
        self.assertEqual(report["executions"], sum(shard["executions"] for shard in shards))
        log = (directory / "slurm/merge.log").read_text()
        self.assertIn(report["dead_shards"][0]["reason"], log)

    def test_shards_of_a_users_engine_need_only_the_package(self):
        self.call("cmake", "--install", BIN.parent, "--prefix", self.home / "pre fix")
        repository = shutil.copytree(EXAMPLE_REPOSITORY, self.home / "my solver")
        file, right, wrong = WRONG
        (repository / file).write_text((repository / file).read_text().replace(right, wrong))
        self.call("git", "init", repository)
        self.call(
            self.home / "pre fix/bin/ruins", "campaign", "submit", "--build", PLAIN_BUILD,
            "--dir", "nights", "--shards", 2, "--time", ONE_SLICE, cwd=repository,
        )
        self.wait_until(lambda: not self.ask("squeue", "-h"), 600)
        report = json.loads((repository / "nights/report.json").read_text())
        self.assertEqual((report["dead_shards"], report["error"]), ([], None))
        self.assertIn("my solver:outcome", [each["symptom"] for each in report["findings"]])
        for script in repository.glob("nights/slurm/*.sh"):
            self.assertNotIn(str(ROOT), script.read_text())
