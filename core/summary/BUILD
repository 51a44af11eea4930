load("//core:layers.bzl", "core_layer")

core_layer(
    name = "summary",
    deps = [
        "//core/base",
        "//core/math",
        "//core/priors",
        "//core/tree",
    ],
)
