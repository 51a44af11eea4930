load("//core:layers.bzl", "core_layer")

core_layer(
    name = "math",
    deps = ["@conda//:eigen_lib"],
)
