load("//tools:r.bzl", "r_binary")

cc_binary(
    name = "stopwatch",
    srcs = ["stopwatch.cc"],
)

# Each driver is NAME.R, which main.R runs after lib/. The peers come from Debian's packages.
[r_binary(
    name = name,
    command = 'Rscript "$root/benchmarks/main.R" "$root" ' + name,
    data = glob(["lib/*.R"]) + [
        name + ".R",
        "main.R",
        ":stopwatch",
        "//core/cli:coppice",
    ],
    visibility = ["//tests:__subpackages__"],
    deps = deps,
) for name, deps in {
    "evidence_versus_mrbayes": [],
    "features": ["//rpkg"],
    "paper_protocol": [],
    "versus_beast": [],
    "versus_mrbayes": [],
}.items()]

filegroup(
    name = "lib",
    srcs = glob(["lib/*.R"]),
    visibility = ["//tests:__subpackages__"],
)

cc_binary(
    name = "our_likelihood",
    srcs = [
        "our_likelihood.cc",
        "timing.h",
    ],
    deps = [
        "//core/likelihood",
        "//core/priors",
    ],
)

# Debian's libraries need a newer glibc than the pinned one, so the host's compiler builds this.
genrule(
    name = "build_peer_likelihood",
    srcs = [
        "peer_likelihood.cc",
        "timing.h",
    ],
    outs = ["peer_likelihood"],
    cmd = "/usr/bin/g++ -std=c++20 -O3 -march=native -I. -I/usr/include/libhmsbeagle-1 " +
          "$(location peer_likelihood.cc) -lpll -lhmsbeagle -o $@",
    tags = [
        "local",
        "manual",
    ],
)

r_binary(
    name = "versus_libraries",
    command = 'Rscript "$root/benchmarks/main.R" "$root" versus_libraries',
    data = [
        "main.R",
        "versus_libraries.R",
        ":lib",
        ":our_likelihood",
        ":peer_likelihood",
        ":stopwatch",
    ],
    tags = ["manual"],
)

cc_binary(
    name = "engine",
    testonly = True,
    srcs = ["engine_benchmark.cc"],
    deps = [
        "//tests/support",
        "@conda//:benchmark_main",
    ],
)
