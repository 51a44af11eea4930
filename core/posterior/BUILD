load("//core:layers.bzl", "core_layer")

core_layer(
    name = "posterior",
    deps = [
        "//core/likelihood",
        "//core/priors",
        "//core/summary",
    ],
)
