# Sourced by the other scripts: `use_venv DIR PIP_ARGUMENTS...` makes a venv, installs into it once, and puts it on PATH.

cd "$(dirname "${BASH_SOURCE[0]}")/.."

find_python() {
  for candidate in ${PYTHON:-python3 python python3.14 python3.13 python3.12 python3.11}; do
    if "$candidate" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
      echo "$candidate"
      return
    fi
  done
  echo "silo-mcp needs Python 3.11 or newer. Set PYTHON to its path if it is not on PATH." >&2
  return 1
}

use_venv() {
  local venv="$PWD/$1" bin python stamp
  shift
  if [ ! -f "$venv/pyvenv.cfg" ]; then
    python=$(find_python)
    "$python" -m venv "$venv" || { rm -rf "$venv"; return 1; }
  fi
  bin="$venv/bin"
  [ -d "$bin" ] || bin="$venv/Scripts"
  export PATH="$bin:$PATH"
  stamp="$venv/installed-$({ echo "$PWD $*"; cat pyproject.toml requirements/*.txt; } | cksum | cut -d' ' -f1)"
  if [ ! -f "$stamp" ]; then
    echo "Installing into ${venv##*/} ..." >&2
    python -m pip install --quiet --disable-pip-version-check "$@" >&2
    touch "$stamp"
  fi
}
