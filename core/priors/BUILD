load("//core:layers.bzl", "core_layer")

core_layer(
    name = "priors",
    deps = [
        "//core/base",
        "//core/math",
        "//core/random",
        "//core/tree",
    ],
)
