load("//tests:unit_tests.bzl", "unit_tests")

unit_tests(
    name = "theory",
    deps = [
        "//core/io",
        "//core/mcmc",
        "//core/theory",
    ],
)
