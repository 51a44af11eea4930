load("//tools:r.bzl", "r_test")

r_test(
    name = "scoring_test",
    command = 'Rscript "$root/tests/benchmarks/scoring_test.R" "$root/benchmarks/lib"',
    data = [
        "scoring_test.R",
        "//benchmarks:lib",
    ],
)
