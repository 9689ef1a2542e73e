#!/usr/bin/python3 -IS
"""The program $REAL_RUINS, with small.so passed off as one of its own engines."""
import json
import os
import subprocess
import sys

ruins, words = os.environ["REAL_RUINS"], sys.argv[1:]
engine = os.path.join(os.path.dirname(os.path.abspath(__file__)), "small.so")
if words[0] != "replay":
    os.execv(ruins, [ruins, *words, *["--with", engine] * (words[0] == "agree")])

with open(words[-1]) as file:
    finding = json.load(file)
if not finding["conditions"].get("sanitized"):
    finding["conditions"]["files"] = [engine]
result = subprocess.run(
    [ruins, *words[:-1], "/dev/stdin"], input=json.dumps(finding), stdout=subprocess.PIPE, text=True
)
print(result.stdout.replace(json.dumps(engine), ""), end="")
sys.exit(result.returncode)
