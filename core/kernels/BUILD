load("//core:layers.bzl", "core_layer")

core_layer(
    name = "kernels",
    deps = [
        "//core/base",
        "//core/math",
        "@conda//:highway",
    ],
)
