#!/usr/bin/env bash
# Installs the last commit in the two ways that users do, and uses it outside the checkout.
# Usage: check_package.sh PYTHON, where that Python has `build`.
set -euo pipefail
project=$PWD
python=$project/$1
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

git clone --quiet "$project" clone
"$python" -m build --outdir dist clone >build.log 2>&1 || { cat build.log; exit 1; }

# The wheel has been compiled as users compile it. From git, only the way there is new.
export WAYGRID_CFLAGS=-O0
for source in dist/*.whl "git+file://$project"; do
  "$python" -m venv --clear env
  env/bin/pip install --quiet --disable-pip-version-check --no-compile \
    -c "$project/constraints.txt" "$source"
  env/bin/waygrid route yard | grep '8 steps, cost 7'
  ls env/lib/*/site-packages/waygrid/{py.typed,_core/search/run.pyi} >/dev/null
  env/bin/python "$project/scripts/check_page.py"
  echo "works: ${source%%:*}"
done
