"""Finds the packages, so that a new kind's folder ships with no edit here. The rest is in pyproject.toml."""

from setuptools import find_packages, setup

FOLDERS = {"graphmem": "graphmem", "graphmem_cypher": "cypher", "graphmem_schema": "schema"}

setup(packages=[*FOLDERS, *find_packages(include=["graphmem.*"])], package_dir=FOLDERS)
