"""Builds the Cython extensions. Everything else is in pyproject.toml."""

import os
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, find_namespace_packages, setup

BOUNDS_CHECKS = bool(os.environ.get("LAMPLIGHTER_BOUNDS_CHECKS"))
# Fused multiply-adds would change the rounding on which the official map generator depends.
COMPILER_FLAGS = ["-ffp-contract=off", *(["-O1", "-g"] if BOUNDS_CHECKS else ["-O3", "-g0"])]
PACKAGES = find_namespace_packages("agent", exclude=["*__pycache__"])

extensions = [
    Extension(
        f"lamplighter.core.{source.stem}",
        [source.as_posix()],
        extra_compile_args=COMPILER_FLAGS,
        define_macros=[("Py_LIMITED_API", "0x030B0000")],
        py_limited_api=True,
    )
    for source in sorted(Path("ext").rglob("*.pyx"))
]

setup(
    packages=["lamplighter", *(f"lamplighter.{name}" for name in PACKAGES)],
    ext_modules=cythonize(
        extensions,
        include_path=["ext"],
        build_dir="build/checked" if BOUNDS_CHECKS else "build/cython",
        compiler_directives={
            "language_level": 3,
            "boundscheck": BOUNDS_CHECKS,
            "wraparound": False,
            "cdivision": True,
            "auto_pickle": False,
        },
    ),
    options={
        "bdist_wheel": {"py_limited_api": "cp311"},
        "build_ext": {"parallel": os.cpu_count()},
    },
)
