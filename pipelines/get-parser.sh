#!/bin/sh
# Install one of spaCy's pipelines: get-parser.sh PYTHON NAME
# `spacy download` needs GitHub. Where that fails, conda-forge has the same packages.
set -eu
python=$1
name=$2

"$python" -c "import importlib.util, sys; sys.exit(not importlib.util.find_spec('$name'))" && exit 0

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
echo "Getting $name" >&2
"$python" -m spacy download "$name" >"$scratch/log" 2>&1 && exit 0

conda=$(command -v micromamba || command -v mamba || command -v conda) || {
  tail -n 1 "$scratch/log" >&2
  echo "error: spacy download $name failed; install micromamba to get it from conda-forge" >&2
  exit 1
}
"$conda" create --yes --quiet --no-deps --prefix "$scratch/env" \
  --override-channels --channel conda-forge "spacy-model-$name" >&2
packages=$("$python" -c "import sysconfig; print(sysconfig.get_path('purelib'))")
find "$scratch/env" -maxdepth 4 -type d -name "$name*" -prune -exec cp -RL {} "$packages" \;
"$python" -c "import $name"
