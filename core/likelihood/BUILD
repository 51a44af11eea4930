load("//core:layers.bzl", "core_layer")

core_layer(
    name = "likelihood",
    deps = [
        "//core/alignment",
        "//core/base",
        "//core/kernels",
        "//core/math",
        "//core/substitution",
        "//core/tree",
    ],
)
