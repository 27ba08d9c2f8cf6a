#!/usr/bin/env bash
# Runs use_as_a_student.py on Windows Python, under Wine. It needs wine and micromamba.
# Usage: wine.sh PYTHON COPIES, where PYTHON is one that has pip.
set -euo pipefail
python=$1 copies=$2 home=$PWD/.venv-wine version=3.12
export WINEPREFIX=$home/wine WINEDEBUG=-all WINEDLLOVERRIDES='mscoree=;mshtml=' LC_ALL=C.UTF-8

if [ ! -e "$home/installed" ]; then
  rm -rf "$home"
  micromamba create -y -q -p "$home/python" --platform win-64 -c conda-forge "python=$version"
  rm "$home/python/DLLs/_wmi.pyd" # pytest would reach a part of WMI that Wine 8 lacks.
  wineboot --init
  wine winecfg -v win10
  touch "$home/installed"
fi

# pip reads markers for this system, so it would leave out colorama, which pytest needs on Windows.
"$python" -m pip install --quiet --upgrade --no-compile --target "$home/python/Lib/site-packages" \
  --platform win_amd64 --python-version "$version" --only-binary=:all: \
  -r "$copies/knn/student/requirements.txt" colorama

# NumPy needs crealf, which Wine 8's own C library lacks. Python needs pipes for its streams.
WINEDLLOVERRIDES+=';ucrtbase=n'
wine "$home/python/python.exe" -u tests/student/use_as_a_student.py "$copies" </dev/null 2>&1 | cat
