#!/usr/bin/env bash
# Usage: ensure_env.sh LOCK. Installs the lock (once; no solver) and prints the prefix.
set -euo pipefail
lock=$1
cache=${COPPICE_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/coppice}
prefix=$cache/envs/$(basename "$lock" .lock)-$(sha256sum < "$lock" | cut -c1-12)
if [[ ! -e $prefix/.complete ]]; then
  mkdir -p "$cache/envs"
  exec 9> "$prefix.flock"; flock 9
  if [[ ! -e $prefix/.complete ]]; then
    client=$(command -v micromamba || command -v conda || command -v mamba || echo "${MAMBA_EXE:-${CONDA_EXE:-}}")
    [[ -x $client ]] || { echo "This build needs micromamba, mamba or conda on PATH. Install any one and retry." >&2; exit 1; }
    echo "Installing $(basename "$lock") into $prefix (once)." >&2
    export CONDA_CHANNELS=conda-forge CONDA_NUMBER_CHANNEL_NOTICES=0 CONDA_REGISTER_ENVS=false MAMBA_REGISTER_ENVS=false
    export MAMBA_ROOT_PREFIX=$cache/mamba CONDA_PKGS_DIRS=$cache/mamba/pkgs
    # The host comes from the user's own client's set-up, so mirrors work and the lock names none.
    base=$("$client" info --json | sed -nE 's,^ *"(.*/conda-forge)/noarch".*,\1,p' | head -n1)
    [[ $base ]] || { echo "$client did not say where conda-forge is." >&2; exit 1; }
    { echo @EXPLICIT; sed "s,^,$base/," "$lock"; } > "$prefix.txt"
    rm -rf "$prefix"
    "$client" create -y -p "$prefix" --file "$prefix.txt" > "$prefix.log" 2>&1 || { tail -n 20 "$prefix.log" >&2; exit 1; }
    touch "$prefix/.complete"
  fi
fi
echo "$prefix"
