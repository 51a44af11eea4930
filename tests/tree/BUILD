load("//tests:unit_tests.bzl", "unit_tests")

unit_tests(
    name = "tree",
    deps = [
        "//core/priors",
        "//core/summary",
    ],
)
