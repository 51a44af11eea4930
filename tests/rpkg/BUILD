load("//tools:r.bzl", "r_test")

r_test(
    name = "same_trees_test",
    command = "Rscript tests/rpkg/same_trees.R core/cli/coppice",
    data = [
        "same_trees.R",
        "//core/cli:coppice",
    ],
    deps = ["//rpkg"],
)
