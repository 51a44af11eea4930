load("//core:layers.bzl", "core_layer")

core_layer(
    name = "substitution",
    deps = [
        "//core/alignment",
        "//core/base",
        "//core/math",
    ],
)
