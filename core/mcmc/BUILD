load("//core:layers.bzl", "core_layer")

core_layer(
    name = "mcmc",
    deps = [
        "//core/moves",
        "//core/summary",
    ],
)
