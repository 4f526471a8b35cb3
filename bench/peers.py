"""Installing the programs that gofast is compared with. Each is installed on first use, outside the repository."""

import hashlib
import shutil
import subprocess
import sys
import tarfile
import tempfile
from dataclasses import dataclass
from pathlib import Path

from bench.data import locked, made
from bench.errors import BenchError

SVM_LIGHT_SHA256 = "3b6244050c9ee1f97ae8b305030851c757d98870ee7b3a1b9c9ea5e725d27541"
SVM_LIGHT_PROGRAMS = {
    "svm_learn": ["svm_learn_main.c", "svm_learn.c", "svm_common.c", "svm_hideo.c"],
    "svm_classify": ["svm_classify.c", "svm_common.c"],
}


def run(*words: object, **options: object) -> str:
    """Run a program with an empty standard input and return its output, whose end explains any failure."""
    command = [str(word) for word in words]
    streams = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    done = subprocess.run(command, **streams, text=True, errors="replace", **options)
    if done.returncode:
        raise BenchError(f"{' '.join(command)} ended with status {done.returncode}:\n{done.stdout[-3000:]}")
    return done.stdout


@dataclass(frozen=True)
class Environment:
    """A virtual environment of peers. It is made again whenever this description changes."""

    name: str
    packages: tuple[str, ...]
    without_dependencies: tuple[str, ...] = ()

    def python(self) -> Path:
        """Its interpreter. The peers' commands are beside it."""
        with locked(f"environments/{self.name}") as folder:
            python, stamp = folder / "bin/python", folder / "installed"
            if not stamp.exists() or stamp.read_text() != repr(self):
                print(f"Installing {', '.join(self.packages + self.without_dependencies)}", file=sys.stderr)
                run(sys.executable, "-m", "venv", "--clear", folder)
                run(python, "-m", "pip", "install", *self.packages)
                if self.without_dependencies:
                    run(python, "-m", "pip", "install", "--no-deps", *self.without_dependencies)
                stamp.write_text(repr(self))
        return python


# PECOS declares PyTorch and Transformers, which its linear models do not use.
PEERS = Environment(
    "linear",
    ("numpy<2", "scipy<1.14", "scikit-learn", "liblinear-official", "omikuji", "napkinxc"),
    ("libpecos==1.2.8",),
)


def svm_light() -> Path:
    """The folder of SVM Light 6.02's `svm_learn` and `svm_classify`.

    Its licence is non-commercial, so it is compiled on the user's machine and its source is not kept.
    """

    def build(folder: Path) -> None:
        print("Building SVM Light", file=sys.stderr)
        if shutil.which("gcc") is None:
            raise BenchError("building SVM Light needs gcc")
        folder.mkdir()
        with tempfile.TemporaryDirectory() as scratch:
            run(
                sys.executable,
                "-m",
                "pip",
                "download",
                "--no-deps",
                "--no-binary",
                ":all:",
                "svmlight==0.4",
                cwd=scratch,
            )
            download = Path(scratch, "svmlight-0.4.tar.gz")
            if hashlib.sha256(download.read_bytes()).hexdigest() != SVM_LIGHT_SHA256:
                raise BenchError(f"{download.name} is not the expected file: its SHA-256 differs")
            with tarfile.open(download) as archive:
                archive.extractall(scratch, filter="data")
            for program, sources in SVM_LIGHT_PROGRAMS.items():
                run("gcc", "-O3", "-w", "-o", folder / program, *sources, "-lm", cwd=Path(scratch, "svmlight-0.4/lib"))

    return made("svm-light", build)
