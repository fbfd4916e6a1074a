#!/usr/bin/env python3
"""Measure terravet, and print Markdown tables. docs/performance.md explains the method.

compare BINARY FOLDER...   beside the `trivy`, `tflint` and `checkov` on PATH, and with one thread against two
validate BINARY ROOT...    beside `terraform validate`, after an `init` that is not timed
file BINARY FILE...        one named file, as a hook gives it, beside its whole repository
scaling BINARY             ten times the input, in each direction
limits BINARY              hostile input; fails over 5 s or 1 GiB
exposure BINARY            `exposure` and `check` on 10,000 instances with 1,000 security groups, and on ten times that
plan BINARY                a generated plan of 50,000 resources, beside `jq empty`
estate BINARY              500 generated Terragrunt units; fails over 2 s or 300 MB
"""

import argparse
import json
import os
import shutil
import signal
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import benchmark_inputs as inputs

PATIENCE = 150


@dataclass
class Cost:
    seconds: float
    megabytes: float

    def __str__(self) -> str:
        if self.seconds >= PATIENCE:
            return f"over {PATIENCE} s"
        took = f"{self.seconds * 1000:.0f} ms" if self.seconds < 1 else f"{self.seconds:.1f} s"
        return f"{took}, {self.megabytes:.0f} MB"

    def against(self, other: "Cost") -> str:
        """How many times as fast this is, and its share of the other's memory."""
        speed = f"{other.seconds / self.seconds:.0f}x"
        return f"over {speed}" if other.seconds >= PATIENCE else f"{speed}, {self.megabytes / other.megabytes:.1%}"


def measure(command: list[str], folder: Path, runs: int, codes: tuple[int, ...] = (0, 1)) -> Cost:
    """The median wall time and the highest resident size over the runs. A run is stopped after PATIENCE seconds."""
    seconds, kilobytes = [], []
    for _ in range(runs):
        # A child of this script would inherit its peak size, so GNU time stands between them.
        timed = ["time", "--format", "\n%M", *command]
        started = time.perf_counter()
        with subprocess.Popen(
            timed, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, start_new_session=True
        ) as child:
            alarm = threading.Timer(PATIENCE, os.killpg, (child.pid, signal.SIGKILL))
            alarm.start()
            _, errors = child.communicate()
            seconds.append(time.perf_counter() - started)
            alarm.cancel()
        if seconds[-1] >= PATIENCE:
            return Cost(PATIENCE, 0)
        kilobytes.append(int(errors.split()[-1]))
        if child.returncode not in codes:
            sys.exit(f"{' '.join(command)} ended with {child.returncode} in {folder}")
    return Cost(statistics.median(seconds), max(kilobytes) / 1024)


def measure_in_turn(jobs: list[tuple[list[str], Path]], runs: int) -> list[Cost]:
    """Like `measure` for commands whose costs are compared: a change in the machine's speed meets all of them."""
    rounds = [[measure(command, folder, 1) for command, folder in jobs] for _ in range(runs)]
    return [
        Cost(statistics.median(cost.seconds for cost in costs), max(cost.megabytes for cost in costs))
        for costs in zip(*rounds, strict=True)
    ]


def report_of(command: list[str], folder: Path) -> Any:
    return json.loads(subprocess.run(command, cwd=folder, capture_output=True, check=False).stdout)


def row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def heading(*cells: str) -> None:
    row(*cells)
    print("|---" * len(cells) + "|")


def compare(binaries: list[Path], folders: list[Path], runs: int, other_runs: int) -> None:
    """Each build is named after its folder."""
    trivy = ["trivy", "config", "--misconfig-scanners", "terraform", "-f", "json", "."]
    others = [
        ["tflint", "--recursive", "--format", "json"],
        ["checkov", "--directory", ".", "--framework", "terraform", "--quiet", "--output", "json"],
    ]
    checks = [[str(binary), "check", "--format", "json", "-j"] for binary in binaries]
    builds = (cell for binary in binaries for cell in (binary.parent.name, "against Trivy"))
    heading("input", *builds, "Trivy", "TFLint", "Checkov", "2 threads")
    for folder in folders:
        commands = ([*check, threads] for check in checks for threads in "12")
        if len({subprocess.run(it, cwd=folder, capture_output=True, check=False).stdout for it in commands}) > 1:
            sys.exit(f"the report of {folder} depends on the build or on the number of threads")
        alone = measure([*checks[0], "1"], folder, runs)
        ours = [measure([*check, "2"], folder, runs) for check in checks]
        theirs = measure(trivy, folder, other_runs, (0, 1, 2))
        cells = [cell for cost in ours for cell in (cost, cost.against(theirs))]
        rest = (measure(other, folder, 1, (0, 1, 2)) for other in others)
        row(folder.name, *cells, theirs, *rest, f"{alone.seconds / ours[0].seconds:.2f}x")


def validate(binary: str, roots: list[Path], runs: int, other_runs: int) -> None:
    heading("root", "terravet", "`terraform validate`", "against it")
    for root in roots:
        with tempfile.TemporaryDirectory() as scratch:
            top = repository_of(root)
            copy = shutil.copytree(top, Path(scratch, top.name), symlinks=True) / root.relative_to(top)
            ours = measure([binary, "check", "--format", "json"], copy, runs)
            subprocess.run(["terraform", "init", "-backend=false"], cwd=copy, stdout=subprocess.DEVNULL, check=True)
            theirs = measure(["terraform", "validate", "-json"], copy, other_runs)
            row(root.relative_to(top.parent), ours, theirs, ours.against(theirs))


def one_file(binary: str, files: list[Path], runs: int) -> None:
    check = [binary, "check", "--format", "json"]
    heading("file", "roots that use it", "naming it", "the whole repository")
    for file in files:
        top = repository_of(file)
        report = report_of([*check, str(file)], top)
        costs = measure_in_turn([([*check, str(file)], top), (check, top)], runs)
        row(file.relative_to(top.parent), report["summary"]["roots"], *costs)


def repository_of(path: Path) -> Path:
    return next(folder for folder in (path, *path.parents) if (folder / ".git").exists())


DIRECTIONS: list[tuple[str, Callable[[int], dict[str, str]], int]] = [
    ("files, five to a root", inputs.roots, 1_000),
    ("resources in one root", inputs.resources, 5_000),
    ("instances of one block", inputs.instances, 5_000),
    ("keys in one object", inputs.keys, 20_000),
    ("lines of user-data", inputs.user_data, 5_000),
    ("findings", inputs.findings, 5_000),
    ("Terragrunt units", inputs.units, 200),
]


@contextmanager
def written(files: dict[str, str]) -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as scratch:
        for path, text in files.items():
            Path(scratch, path).parent.mkdir(parents=True, exist_ok=True)
            Path(scratch, path).write_text(text)
        yield Path(scratch)


def require_complete(check: list[str], folder: Path, name: str) -> None:
    if report_of(check, folder)["unchecked"]:
        sys.exit(f"{name}: not everything was checked")


def limits(binary: str, runs: int) -> None:
    check = [binary, "check", "--format", "json"]
    heading("input", "cost", "findings", "limits listed")
    costs = []
    for name, files in [
        ("10,000 huge regular expressions", inputs.regular_expressions(10_000)),
        ("10,000 huge CloudStack filters", inputs.filters(10_000)),
        ("300 roots of `count = 100000`", inputs.huge_roots(300)),
        ("200,000 findings, three to a resource", inputs.findings(66_667)),
    ]:
        with written(files) as folder:
            report = report_of(check, folder)
            costs.append(measure(check, folder, runs))
        listed = sum(part["kind"] == "limit" for part in report["unchecked"])
        row(name, costs[-1], f"{len(report['findings']):,}", f"{listed:,}")
    if any(cost.seconds > 5 or cost.megabytes > 1024 for cost in costs):
        sys.exit("each must end within 5 s and 1 GiB")


def scaling(binary: str, runs: int) -> None:
    check = [binary, "check", "--format", "json", "--enable", "all"]
    heading("direction", "size", "cost", "at ten times the size", "time", "memory", "2 threads")
    for name, generate, size in DIRECTIONS:
        with written(generate(size)) as few, written(generate(size * 10)) as many:
            for folder in (few, many):
                require_complete(check, folder, name)
            small, large, alone = measure_in_turn([(check, few), (check, many), ([*check, "-j", "1"], few)], runs)
        growth = f"{large.seconds / small.seconds:.1f}x", f"{large.megabytes / small.megabytes:.1f}x"
        row(name, f"{size:,}", small, large, *growth, f"{alone.seconds / small.seconds:.2f}x")


def exposure(binary: str, runs: int) -> None:
    commands = [[binary, command, "--format", "json"] for command in ("exposure", "check")]
    heading("instances", "groups", "exposures", "`exposure`", "`check`")
    for size in (10_000, 100_000):
        with written({"main.tf": inputs.network(size)}) as folder:
            report = json.loads(subprocess.run(commands[0], cwd=folder, capture_output=True, check=True).stdout)
            reached = {found["address"] for found in report["exposures"] if found["certain"]}
            if report["unchecked"] or len(reached) != size // 2 + size // 10:
                sys.exit(f"{size} instances: {len(reached)} are reached, and {len(report['unchecked'])} not checked")
            costs = (measure(command, folder, runs) for command in commands)
            row(f"{size:,}", f"{size // 10:,}", f"{len(report['exposures']):,}", *costs)


def plan(binary: str, runs: int) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        file = Path(scratch, "plan.json")
        subprocess.run([sys.executable, Path(__file__).with_name("generate-plan.py"), file], check=True)
        heading("plan", "terravet", "`jq empty`")
        commands = [binary, "check", "--format", "json", file.name], ["jq", "empty", file.name]
        row(f"{file.stat().st_size / 2**20:.0f} MB", *(measure(command, file.parent, runs) for command in commands))


def estate(binary: str, runs: int) -> None:
    check = [binary, "check", "--format", "json"]
    with written(inputs.units(500)) as folder:
        require_complete(check, folder, "500 units")
        cost = measure(check, folder, runs)
    heading("Terragrunt units", "resources", "cost")
    row(500, "10,000", cost)
    if cost.seconds > 2 or cost.megabytes > 300:
        sys.exit("500 units must take under 2 s and 300 MB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    generated = {benchmark.__name__: benchmark for benchmark in (scaling, limits, exposure, plan, estate)}
    parser.add_argument("benchmark", choices=["compare", "validate", "file", *generated])
    parser.add_argument("binary", type=Path)
    parser.add_argument("paths", type=Path, nargs="*")
    parser.add_argument("--runs", type=int, default=9, help="runs of terravet and jq")
    parser.add_argument("--other-runs", type=int, default=3, help="runs of Trivy and Terraform")
    parser.add_argument("--also", type=Path, action="append", default=[], help="another build for `compare`")
    arguments = parser.parse_args()
    binary = str(arguments.binary.resolve())
    paths = [path.resolve() for path in arguments.paths]
    if arguments.benchmark == "compare":
        compare(
            [arguments.binary.resolve(), *(path.resolve() for path in arguments.also)],
            paths,
            arguments.runs,
            arguments.other_runs,
        )
    elif arguments.benchmark == "validate":
        validate(binary, paths, arguments.runs, arguments.other_runs)
    elif arguments.benchmark == "file":
        one_file(binary, paths, arguments.runs)
    else:
        generated[arguments.benchmark](binary, arguments.runs)


if __name__ == "__main__":
    main()
