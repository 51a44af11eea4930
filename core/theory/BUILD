load("//core:layers.bzl", "core_layer")

core_layer(
    name = "theory",
    deps = [
        "//core/likelihood",
        "//core/priors",
        "//core/simulate",
    ],
)
