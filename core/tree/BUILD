load("//core:layers.bzl", "core_layer")

core_layer(
    name = "tree",
    deps = [
        "//core/base",
        "//core/random",
    ],
)
