workspace(name = "coppice")

load("//tools:conda.bzl", "conda_prefix", "conda_repository")

conda_repository(
    name = "conda",
    build_file = "//tools:conda.BUILD",
    lock = "//tools:conda/toolchain.lock",
)

# Fetched only by --config=tidy.
conda_prefix(
    name = "lint",
    lock = "//tools:conda/lint.lock",
)

register_toolchains("@conda//:cc_toolchain")
