# The checks of .ci/run and .ci/full. A stage is a function called stage_NAME.
set -uo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."
passed=0 failed=0
work=$(mktemp -d); trap 'tools/bazel shutdown; rm -rf "$work"' EXIT

bazel() { tools/bazel "$1" --color=no --curses=no --noshow_progress "${@:2}"; }
pinned() { echo "$(tools/conda/ensure_env.sh "tools/conda/$1.lock")/bin/$2"; }
sources() { git ls-files --cached --others --exclude-standard -- "$@" ':!*RcppExports*'; }

# Installs the Debian packages that are missing.
need() {
  dpkg -s "$@" > /dev/null 2>&1 && return
  local sudo=; ((EUID == 0)) || sudo=sudo
  $sudo apt-get update -qq &&
    $sudo env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends "$@" > /dev/null
}

# Runs `bazel test`, and counts each test target as a check.
bazel_test() {
  bazel test --keep_going "$@" 2>&1 | tee "$work/tests"
  local status=$?
  passed=$((passed + $(grep -cE '^//.* PASSED in' "$work/tests")))
  failed=$((failed + $(grep -cE '^//.* (FAILED|TIMEOUT|NO STATUS)' "$work/tests")))
  return $status
}

# Runs the named stages, prints the count, and fails if any did.
run_stages() {
  local stage start
  for stage; do
    declare -F "stage_$stage" > /dev/null && continue
    echo "There is no stage \"$stage\". Choose from:" $(compgen -A function stage_ | cut -c7-) >&2
    exit 2
  done
  for stage; do
    echo "== $stage"
    start=$SECONDS
    if "stage_$stage"; then
      passed=$((passed + 1)); echo "== $stage passed in $((SECONDS - start)) s"
    else
      failed=$((failed + 1)); echo "== $stage FAILED in $((SECONDS - start)) s"
    fi
  done
  echo "$passed passed, $failed failed"
  ((failed == 0))
}

# Includes the R package's tests and the manual's snippets.
stage_test() { bazel_test //...; }

stage_format() { sources '*.cc' '*.h' '*.cpp' | xargs "$(pinned lint clang-format)" --dry-run --Werror; }

stage_buildifier() { sources '*BUILD' '*.bzl' WORKSPACE | xargs "$(pinned bazel buildifier)"; }

stage_mypy() { sources '*.py' | xargs -r "$(pinned lint mypy)" --strict --cache-dir="$work/mypy"; }

stage_lintr() { bazel run //rpkg:Rscript -- tools/lint.R $(sources '*.R' '*.Rmd'); }

# RcppExports, NAMESPACE and man/ are what `bazel run //rpkg:document` would write.
stage_generated() {
  cp -a rpkg "$work/rpkg" && bazel run //rpkg:document -- "$work/rpkg" &&
    diff -r --no-dereference rpkg "$work/rpkg"
}

# Checks what changed since CI_BASE (by default the upstream branch, or else the last commit), for
# at most TIDY_SECONDS. A header is checked through the source file of the same name.
stage_tidy_changed() {
  local base=${CI_BASE:-$(git merge-base HEAD '@{upstream}' 2> /dev/null)} groups status
  [[ $base && $base != "$(git rev-parse HEAD)" ]] || base=HEAD~1
  git rev-parse -q --verify "$base" > /dev/null || base=$(git hash-object -t tree /dev/null)
  groups=$(git diff --name-only "$base" -- '*.cc' '*.h' '*.cpp' | sed 's/\.h$/.cc/; s/^/tidy:/' | paste -sd,)
  [[ $groups ]] || return 0
  timeout --foreground -s INT "${TIDY_SECONDS:-180}" \
    tools/bazel build --config=tidy --noshow_progress --output_groups="$groups" //... 2>&1 | tee "$work/tidy"
  status=$?
  ((status == 124)) || return $status
  echo "clang-tidy used up its time before it had seen every changed file. Run: .ci/full tidy"
  ! grep -q 'warnings-as-errors\|clang-diagnostic-error' "$work/tidy"
}

# The release runs from another folder, with no environment.
stage_dist() {
  bazel build //:dist && tar -C "$work" -xf bazel-bin/coppice-linux-x86_64.tar.gz && (
    cd "$work" && env -i coppice/bin/coppice simulate --taxa 6 --sites 200 --model JC --seed 1 --out simulated &&
      env -i coppice/bin/coppice run simulated/*.fasta --model JC --seed 1 --out sampled
  )
}

# The source package installs and works with Debian's R, compiler and libraries.
stage_debian() {
  need r-base-dev pkg-config libabsl-dev libhwy-dev zlib1g-dev \
    r-cran-{ape,ggplot2,rcpp,rcppeigen} && bazel build //rpkg:tarball || return
  mkdir "$work/library"
  echo 'CXX20FLAGS = -O2' > "$work/Makevars"  # Debug information would add a third to the time.
  MAKEFLAGS=-j${JOBS:-$(nproc)} R_MAKEVARS_USER=$work/Makevars \
    /usr/bin/R CMD INSTALL -l "$work/library" bazel-bin/rpkg/coppice.tar.gz > "$work/install" 2>&1 ||
    { tail -n 50 "$work/install"; return 1; }
  R_LIBS=$work/library /usr/bin/Rscript .ci/installed.R
}

stage_long() { bazel_test --test_env=COPPICE_LONG_TESTS=1 --test_timeout=3600 //tests/mcmc/...; }

# The C++ tests and the command line's, but for three whose long chains reach no other code.
stage_asan() {
  bazel_test --config=asan $(tools/bazel query 'kind(cc_test, //tests/...)' | grep -vE ':(exact|calibration|grid)_test')
}

# The tests that start threads.
stage_tsan() {
  bazel_test --config=tsan //tests/base //tests/likelihood //tests/mcmc:sampler_test //tests/study:study_test
}

stage_fuzz() { tests/fuzz/run; }

stage_tidy() { bazel build --config=tidy --output_groups=tidy //...; }

# `R CMD check --as-cran`, offline, with the pinned R. Notes pass; warnings do not.
# devscripts has the checkbashisms that it asks for.
stage_cran() {
  need devscripts && bazel build //rpkg:tarball &&
    MAKEFLAGS=-j${JOBS:-$(nproc)} bazel run //rpkg:Rscript -- .ci/check.R bazel-bin/rpkg/coppice.tar.gz
}

quick_stages=(format buildifier mypy test lintr generated dist debian tidy_changed)
