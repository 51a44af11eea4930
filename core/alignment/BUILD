load("//core:layers.bzl", "core_layer")

core_layer(
    name = "alignment",
    deps = ["//core/base"],
)
