load("//core:layers.bzl", "core_layer")

core_layer(
    name = "io",
    deps = [
        "//core/alignment",
        "//core/base",
        "//core/tree",
        "@conda//:zlib",
    ],
)
