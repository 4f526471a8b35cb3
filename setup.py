"""Builds the Cython modules, and hands the C++ core to CMake. The metadata is in pyproject.toml."""

import sys
from pathlib import Path

import pybind11
from Cython.Build import cythonize
from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext

CORE = Extension("gofast._core", sources=[])


class BuildWithCMake(build_ext):
    def build_extension(self, extension: Extension) -> None:
        if extension.name != CORE.name:
            super().build_extension(extension)
            return
        folder = str(Path(self.build_temp, "core"))
        settings = {
            "CMAKE_BUILD_TYPE": "Release",
            "CMAKE_LIBRARY_OUTPUT_DIRECTORY": Path(self.get_ext_fullpath(CORE.name)).parent.resolve(),
            "Python_EXECUTABLE": sys.executable,
            "pybind11_DIR": pybind11.get_cmake_dir(),
        }
        definitions = [f"-D{name}={value}" for name, value in settings.items()]
        # --fresh: a cache left by an earlier `pip install .` names a build environment that is gone.
        self.spawn(["cmake", "--fresh", "-S", ".", "-B", folder, "-G", "Ninja", *definitions])
        self.spawn(["cmake", "--build", folder])


setup(
    ext_modules=[CORE, *cythonize(list(map(str, Path("src").rglob("*.pyx"))), build_dir="build/cython")],
    cmdclass={"build_ext": BuildWithCMake},
)
