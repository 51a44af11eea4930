load("//tools:snippets.bzl", "snippet_tests")

filegroup(
    name = "examples",
    srcs = glob(["examples/*"]),
    visibility = ["//visibility:public"],
)

snippet_tests(
    name = "snippets",
    pages = glob(["*.md"]),
)
