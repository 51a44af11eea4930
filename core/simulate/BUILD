load("//core:layers.bzl", "core_layer")

core_layer(
    name = "simulate",
    deps = [
        "//core/alignment",
        "//core/base",
        "//core/math",
        "//core/priors",
        "//core/random",
        "//core/substitution",
        "//core/tree",
    ],
)
