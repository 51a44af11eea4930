load("//tools:r.bzl", "r_binary")

# Each NAME.R is a target. It runs after lib/, whose functions it may use: see main.R.
[r_binary(
    name = script.removesuffix(".R"),
    command = 'Rscript "$root/experiments/main.R" "$root/experiments" ' + script.removesuffix(".R"),
    data = glob(["**/*.R"]),
    visibility = ["//tests:__subpackages__"],
    deps = ["//rpkg"],
) for script in glob(
    ["*.R"],
    exclude = ["main.R"],
)]
