load("//tests:unit_tests.bzl", "unit_tests")

unit_tests(
    name = "priors",
    deps = ["//core/priors"],
)
